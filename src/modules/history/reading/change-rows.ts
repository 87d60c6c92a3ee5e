import { Refusal, type Context } from '../../../core/index.js';
import type { ChangeAuthor } from '../history.dto.js';

export interface ChangeRow {
  id: string;
  seq: number;
  operation: string;
  actor: ChangeAuthor;
  at: string;
  run: string | null;
  turn: string | null;
  undoneBy: string | null;
}

export interface ChangeFilter {
  /** Only changes with something in these are found. */
  scopes: readonly string[];
  id?: string;
  /** Stored names, of which a change must have one. */
  items?: readonly string[];
  since?: string;
  key?: string;
  run?: string;
  beforeSeq?: number;
  afterSeq?: number;
  /** Leaves out those that have been undone. */
  standing?: boolean;
  limit?: number;
}

/** Newest first. */
export function findChanges({ db, actor }: Context, filter: ChangeFilter): Promise<ChangeRow[]> {
  const { scopes, id, items, since, key, run, beforeSeq, afterSeq, standing = false, limit } = filter;
  return db.rows(
    `SELECT c.id, c.seq, c.operation, c.at, c.flow_run AS run, c.run AS turn, c.undone_by, json_build_object(
              'userId', c.user_id,
              'name', coalesce((SELECT name FROM members WHERE workspace_id = $1 AND user_id = c.user_id),
                               (SELECT email FROM users WHERE id = c.user_id)),
              'keyId', c.key_id, 'keyName', (SELECT name FROM keys WHERE id = c.key_id), 'byAssistant', c.by_assistant
            ) AS actor
     FROM changes c
     WHERE c.workspace_id = $1
       AND EXISTS (SELECT FROM change_items i
                   WHERE i.change_id = c.id AND i.scopes <@ $2::text[] AND ($4::text[] IS NULL OR i.item = ANY($4)))
       AND ($3::uuid IS NULL OR c.id = $3) AND ($5::timestamptz IS NULL OR c.at >= $5)
       AND ($6::uuid IS NULL OR c.key_id = $6) AND ($7::uuid IS NULL OR c.run = $7 OR c.flow_run = $7)
       AND ($8::bigint IS NULL OR c.seq < $8) AND ($9::bigint IS NULL OR c.seq > $9) AND (NOT $10 OR c.undone_by IS NULL)
     ORDER BY c.seq DESC LIMIT $11`,
    [actor.workspace.id, scopes, id, items, since, key, run, beforeSeq, afterSeq, standing, limit],
  );
}

export async function getChangeRow(context: Context, id: string, scopes: readonly string[]): Promise<ChangeRow> {
  const [change] = await findChanges(context, { id, scopes });
  if (change) return change;
  throw new Refusal('not_found', `\`id\` ${id} is not a change that you can see. Take one from the list of changes.`);
}
