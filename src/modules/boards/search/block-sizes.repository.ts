import type { Db } from '../../../core/index.js';
import { DOCUMENT_SIZE, type DocumentSize } from '../../search/index.js';

export function blockSizes(db: Db, _workspaceId: string, ids: readonly string[]): Promise<DocumentSize[]> {
  const sql = 'SELECT id AS ref, octet_length(title) + octet_length(content) AS bytes FROM blocks WHERE id = ANY($1)';
  return db.rows(DOCUMENT_SIZE, sql, [ids]);
}
