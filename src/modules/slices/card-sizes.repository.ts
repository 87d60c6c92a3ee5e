import { snakeCase } from 'change-case';
import type { Db } from '../../core/index.js';
import { DOCUMENT_SIZE, type DocumentSize } from '../search/index.js';
import { TEXT_FIELDS } from './cards/card-fields.js';

const OWN_BYTES = ['title', ...TEXT_FIELDS].map((name) => `octet_length(${snakeCase(name)})`).join(' + ');

export function cardSizes(db: Db, _workspaceId: string, ids: readonly string[]): Promise<DocumentSize[]> {
  return db.rows(
    DOCUMENT_SIZE,
    `SELECT id::text AS ref, ${OWN_BYTES} +
       (SELECT coalesce(sum(octet_length(body)), 0) FROM slice_activity WHERE slice_id = s.id AND kind <> 'change') AS bytes
     FROM slices s WHERE id = ANY($1::int[])`,
    [ids],
  );
}
