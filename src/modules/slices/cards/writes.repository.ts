// The statements behind card-writer.ts. One card takes a prepared statement, and more travel as one JSON value.
import { snakeCase } from 'change-case';
import { given, prepared, type Context } from '../../../core/index.js';
import type { Parenthood } from '../parts/waits.js';
import { SqlValues } from '../sql-values.js';
import type { CardPatch } from './cause.js';
import type { Selection } from './selections.repository.js';

const NEXT_VERSION = 'version = version + 1, updated_at = clock_timestamp()';

interface Edit {
  id: number;
  patch: CardPatch;
  /** In a batch, it supplies the columns that only other cards' patches set. */
  after: CardPatch;
}

/** Returns the cards in the order given. Either all are new, or all come back with their old ids and numbers. */
export async function insertCards<Card extends object>(
  { db, actor }: Context,
  cards: readonly CardPatch[],
  { type, columns }: Selection<Card>,
): Promise<Card[]> {
  if (cards.length === 0) return [];
  const rows = cards.map((card) => given({ creatorId: actor.userId, ...card }));
  const names = namesIn(rows).filter((name) => name !== 'workspaceId' && name !== 'number');
  const list = names.map((name) => snakeCase(name)).join(', ');
  const values = new SqlValues(actor);
  const amount = values.add(rows.filter(({ number }) => number === undefined).length);
  const insert = `WITH issued AS (
      UPDATE card_numbers SET last_number = last_number + ${amount} WHERE workspace_id = $1 RETURNING last_number - ${amount})
    INSERT INTO slices (workspace_id, number, ${list})`;
  if (rows.length === 1) {
    const row = rows[0]!;
    const sql = `${insert} VALUES ($1, coalesce(${values.add(row.number)}, (TABLE issued) + 1),
      ${names.map((name) => values.add(row[name])).join(', ')}) RETURNING ${columns}`;
    return db.rows(type, prepared(sql), values.all);
  }
  const sql = `${insert} SELECT $1, coalesce(number, (TABLE issued) + ordinality), ${list}
    FROM ${values.table('slices', rows, ['number', ...names])} WITH ORDINALITY ORDER BY ordinality RETURNING ${columns}`;
  // Rows are inserted, and so returned, in the order of the query.
  return db.rows(type, sql, values.all);
}

/** Returns the cards in no order. */
export async function updateCards<Card extends object>(
  { db, actor }: Context,
  edits: readonly Edit[],
  { type, columns }: Selection<Card>,
): Promise<Card[]> {
  if (edits.length === 0) return [];
  const values = new SqlValues(actor);
  if (edits.length === 1) {
    const { id, patch } = edits[0]!;
    const sql = `UPDATE slices SET ${values.equalities(patch).join(', ')}, ${NEXT_VERSION} WHERE id = ${values.add(id)}`;
    return db.rows(type, prepared(`${sql} RETURNING ${columns}`), values.all);
  }
  const names = namesIn(edits.map(({ patch }) => patch));
  const settings = names.map((name) => `${snakeCase(name)} = (sent).${snakeCase(name)}`);
  const rows = edits.map(({ id, after }) => ({ ...after, id }));
  // The list of ids keeps the planner to the primary key, as it cannot tell how many rows the JSON holds.
  const sql = `UPDATE slices SET ${settings.join(', ')}, ${NEXT_VERSION}
    FROM (SELECT sent FROM ${values.table('slices', rows, ['id', ...names])} sent) batch
    WHERE id = (sent).id AND id = ANY(${values.add(rows.map(({ id }) => id))})`;
  return db.rows(type, `${sql} RETURNING ${columns}`, values.all);
}

export async function setParents({ db }: Context, parts: readonly Parenthood[]): Promise<void> {
  await db.run(
    'UPDATE slices SET parent_id = parent FROM unnest($1::integer[], $2::integer[]) sent (part, parent) WHERE id = part',
    [parts.map(({ id }) => id), parts.map(({ parentId }) => parentId)],
  );
}

export async function deleteCards({ db }: Context, ids: readonly number[]): Promise<void> {
  if (ids.length === 0) return;
  await db.run('DELETE FROM slice_activity WHERE slice_id = ANY($1)', [ids]);
  await db.run('DELETE FROM slices WHERE id = ANY($1)', [ids]);
}

function namesIn(patches: readonly CardPatch[]): (keyof CardPatch)[] {
  return Object.keys(patches.reduce((all, patch) => Object.assign(all, patch), {})) as (keyof CardPatch)[];
}
