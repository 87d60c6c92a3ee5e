import type { Db } from '../../core/index.js';

export function ping(db: Db): Promise<number> {
  return db.value(Number, 'SELECT 1');
}
