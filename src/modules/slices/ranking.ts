import { generateKeyBetween, generateNKeysBetween } from 'fractional-indexing';
import { prepared, Refusal, type Context } from '../../core/index.js';
import { SqlValues } from './sql-values.js';

/** A rank grows by a character for every six inserts into one gap, and an index entry cannot grow for ever. */
export const MAX_RANK_LENGTH = 200;

/** The rows of the workspace that are ranked against each other. */
export interface Siblings {
  table: 'slices' | 'areas';
  sharing?: { lane: number };
  /** Completes "… is not another", as in "card in the Inbox". */
  noun: string;
}

export interface Anchor {
  afterId?: number;
  beforeId?: number;
}

interface Ranked {
  id: number;
  rank: string;
}

interface Gap {
  low: string | null;
  high: string | null;
}

/**
 * Takes turns with every other write that adds, moves or archives a card or an area in the workspace.
 * Take it before any card's row.
 */
export function lockArrangement({ db, actor }: Context): Promise<void> {
  return db.lock(`cards:${actor.workspace.id}`);
}

export function isAnchored({ afterId, beforeId }: Anchor): boolean {
  return afterId !== undefined || beforeId !== undefined;
}

/** A rank next to the anchor, or else last. `moving` is the row to be ranked, if it is one of the siblings already. */
export async function rankAmong(
  context: Context,
  siblings: Siblings,
  anchor: Anchor,
  moving?: Ranked,
): Promise<string> {
  const { low, high } = isAnchored(anchor)
    ? await gapBeside(context, siblings, anchor, moving?.id)
    : await gapAtEnd(context, siblings);
  if (moving && (low === null || low < moving.rank) && (high === null || moving.rank < high)) return moving.rank;
  const rank = generateKeyBetween(low, high);
  if (rank.length <= MAX_RANK_LENGTH) return rank;
  await spreadOut(context, siblings);
  return rankAmong(context, siblings, anchor);
}

function gapAtEnd({ db, actor }: Context, siblings: Siblings): Promise<Gap> {
  const values = new SqlValues(actor);
  return db.one(
    prepared(`SELECT max(rank) AS low, NULL AS high FROM ${siblings.table} ${where(siblings, values)}`),
    values.all,
  );
}

async function gapBeside({ db, actor }: Context, siblings: Siblings, anchor: Anchor, movingId = 0): Promise<Gap> {
  const { afterId, beforeId } = anchor;
  if (afterId !== undefined && beforeId !== undefined) {
    throw new Refusal('invalid', 'Send `afterId` or `beforeId`, not both.');
  }
  const values = new SqlValues(actor);
  const others = `${where(siblings, values)} AND id <> ${values.add(movingId)}`;
  const [argument, ends] =
    afterId === undefined
      ? ['beforeId', `rank AS high, (SELECT max(rank) FROM ${siblings.table} ${others} AND rank < anchor.rank) AS low`]
      : ['afterId', `rank AS low, (SELECT min(rank) FROM ${siblings.table} ${others} AND rank > anchor.rank) AS high`];
  const anchorId = afterId ?? beforeId;
  const gap = await db.first<Gap>(
    `SELECT ${ends} FROM ${siblings.table} anchor ${others} AND id = ${values.add(anchorId)}`,
    values.all,
  );
  if (gap) return gap;
  throw new Refusal(
    'refused',
    `\`${argument}\` ${anchorId} is not another ${siblings.noun}. Send the id of one that is, or leave it out.`,
  );
}

/** Gives the siblings short ranks again, in the same order. */
async function spreadOut({ db, actor }: Context, siblings: Siblings): Promise<void> {
  const values = new SqlValues(actor);
  const rows = await db.rows<{ id: number }>(
    `SELECT id FROM ${siblings.table} ${where(siblings, values)} ORDER BY rank, id`,
    values.all,
  );
  await db.rows(
    `UPDATE ${siblings.table} t SET rank = fresh.rank
     FROM unnest($1::integer[], $2::text[]) AS fresh (id, rank) WHERE t.id = fresh.id AND t.rank <> fresh.rank`,
    [rows.map(({ id }) => id), generateNKeysBetween(null, null, rows.length)],
  );
}

function where({ sharing }: Siblings, values: SqlValues): string {
  return ['WHERE workspace_id = $1', ...values.equalities(sharing ?? {})].join(' AND ');
}
