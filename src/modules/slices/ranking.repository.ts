import { nullable, prepared, type Context, type RowOf } from '../../core/index.js';
import { SqlValues } from './sql-values.js';

/** The rows of the workspace that are ranked against each other. */
export interface Siblings {
  table: 'slices' | 'areas';
  sharing?: { lane: number };
  /** Completes "… is not another", as in "card in the Inbox". */
  noun: string;
}

/** The ranks on either side of a place. Null is the end of the list. */
const GAP = { low: nullable(String), high: nullable(String) };
export type Gap = RowOf<typeof GAP>;

export function findGapAtEnd({ db, actor }: Context, siblings: Siblings): Promise<Gap> {
  const values = new SqlValues(actor);
  return db.one(GAP, prepared(`SELECT max(rank) AS low, NULL AS high FROM ${rowsOf(siblings, values)}`), values.all);
}

/** Returns undefined if the anchor is not one of the siblings, or is the row that moves. */
export function findGapBeside(
  { db, actor }: Context,
  siblings: Siblings,
  { side, anchorId, movingId }: { side: 'after' | 'before'; anchorId: number; movingId: number },
): Promise<Gap | undefined> {
  const values = new SqlValues(actor);
  const others = `${rowsOf(siblings, values)} AND id <> ${values.add(movingId)}`;
  const ends =
    side === 'before'
      ? `rank AS high, (SELECT max(rank) FROM ${others} AND rank < anchor.rank) AS low`
      : `rank AS low, (SELECT min(rank) FROM ${others} AND rank > anchor.rank) AS high`;
  const sql = `SELECT ${ends} FROM (SELECT rank FROM ${others} AND id = ${values.add(anchorId)}) anchor`;
  return db.first(GAP, sql, values.all);
}

export function findIdsInOrder({ db, actor }: Context, siblings: Siblings): Promise<number[]> {
  const values = new SqlValues(actor);
  return db.values(Number, `SELECT id FROM ${rowsOf(siblings, values)} ORDER BY rank, id`, values.all);
}

/** It leaves versions alone, since the order stays the same. */
export async function setRanks({ db }: Context, { table }: Siblings, ids: number[], ranks: string[]): Promise<void> {
  await db.run(
    `UPDATE ${table} t SET rank = fresh.rank
     FROM unnest($1::integer[], $2::text[]) AS fresh (id, rank) WHERE t.id = fresh.id AND t.rank <> fresh.rank`,
    [ids, ranks],
  );
}

function rowsOf({ table, sharing }: Siblings, values: SqlValues): string {
  return [`${table} WHERE workspace_id = $1`, ...values.equalities(sharing ?? {})].join(' AND ');
}
