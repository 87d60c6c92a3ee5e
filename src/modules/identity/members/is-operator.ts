import type { Db } from '../../../core/index.js';
import { UserEntity } from './member.entity.js';

export function isOperator(db: Db, userId: string): Promise<boolean> {
  return db.table(UserEntity).existsBy({ id: userId, isOperator: true });
}
