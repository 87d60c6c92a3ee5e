import { Injectable } from '@nestjs/common';
import type { Context } from '../../core/index.js';

/** A pause this long ends a sitting. */
const PAUSE = '30 minutes';

export interface WatchedRows {
  table: string;
  /** The caller has checked that the actor may see them. */
  ids: readonly string[];
  /** Columns that change without anyone editing the row. */
  ignoring: readonly string[];
}

/** Reads history as sittings: runs of one person's changes without a long pause. */
@Injectable()
export class Sittings {
  /** The sittings in which each row was edited, by number. Adding a row keeps a sitting going, but is no edit. */
  async of({ db }: Context, { table, ids, ignoring }: WatchedRows): Promise<Map<string, Set<number>>> {
    const rows = await db.rows(
      { id: String, sittings: [Number] },
      `WITH touches AS (
         SELECT e.row_key ->> 'id' AS id, c.user_id, c.at, e.before IS NOT NULL AND e.after - $3::text[] <> '{}' AS is_edit,
                coalesce(c.at - lag(c.at) OVER (PARTITION BY c.user_id ORDER BY c.at) >= interval '${PAUSE}', true) AS opens
         FROM change_entries e JOIN changes c ON c.id = e.change_id
         WHERE e.table_name = $1 AND e.row_key ->> 'id' = ANY($2)
       ), numbered AS (
         SELECT id, is_edit, count(*) FILTER (WHERE opens) OVER (ORDER BY user_id, at) AS sitting FROM touches
       )
       SELECT id, json_agg(DISTINCT sitting) AS sittings FROM numbered WHERE is_edit GROUP BY id`,
      [table, ids, ignoring],
    );
    return new Map(rows.map(({ id, sittings }) => [id, new Set(sittings)]));
  }
}
