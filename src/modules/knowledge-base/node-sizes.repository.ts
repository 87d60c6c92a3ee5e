import type { Db } from '../../core/index.js';
import { DOCUMENT_SIZE, type DocumentSize } from '../search/index.js';

/** PostgreSQL tells only the stored size of JSON without reading it. Prose shrinks by far less than this. */
const ASSUMED_COMPRESSION = 8;

export function nodeSizes(db: Db, workspaceId: string, refs: readonly string[]): Promise<DocumentSize[]> {
  return db.rows(
    DOCUMENT_SIZE,
    `SELECT ref, octet_length(title) + coalesce(pg_column_size(content), 0) *
       CASE WHEN pg_column_compression(content) IS NULL THEN 1 ELSE ${ASSUMED_COMPRESSION} END AS bytes
     FROM unnest($2::text[]) AS ref, LATERAL (
       SELECT title, content FROM kb_nodes
       WHERE workspace_id = $1 AND key = substr(ref, strpos(ref, '/') + 1) AND branch = split_part(ref, '/', 1) LIMIT 1) n`,
    [workspaceId, refs],
  );
}
