import { snakeCase } from 'change-case';
import { columnsIn, groupBy, type Db } from '../../../core/index.js';
import { EFFECT } from '../history.dto.js';
import type { Placement, RecordedTable, Template } from '../tables.js';

const PROPERTY = /\{(\w+)\}/g;

export function tablesUnderRecorder(db: Db): Promise<string[]> {
  return db.values(
    String,
    `SELECT DISTINCT tgrelid::regclass::text FROM pg_trigger WHERE tgfoid = 'record_entries'::regproc`,
  );
}

/**
 * Writes the function `placement_of`, which says what an entry belongs to and who may see it. It lives in the database so
 * that a change of any size is placed without its rows being read back. It is one SELECT, which the planner inlines: a
 * call for each entry would cost several times as much.
 */
export async function definePlacements(db: Db, tables: readonly RecordedTable[]): Promise<void> {
  const placed = tables.flatMap((table) => (table.place ? [{ ...table.place, table }] : []));
  const unplaced = tables.filter(({ place }) => !place).map(({ name }) => name);
  const lookUps = new Map(placed.map((place) => [place.table.name, lookUpFor(db, place.table, place)]));
  const lookedUp = [...lookUps.keys()].filter((name) => lookUps.get(name));
  const byTable = (sql: (place: Placement) => string): string => {
    const alike = [...groupBy(placed, sql)].map(
      ([value, places]) => `WHEN entry.table_name = ANY('{${places.map(({ table }) => table.name)}}') THEN ${value}`,
    );
    return `CASE ${alike.join('\n')} END`;
  };
  // Processes that start together take turns, as they do to migrate.
  await db.lock('migrations');
  await db.run(`
    -- An update's entry has only the columns that differ, so others are taken from the row, or from its deletion.
    -- The plans are cached, and one that was made while a table was small must still go by the key.
    CREATE OR REPLACE FUNCTION placing_columns(entry change_entries) RETURNS jsonb
    LANGUAGE plpgsql STABLE SET enable_seqscan = off AS $$
    DECLARE stored jsonb;
    BEGIN
      CASE entry.table_name ${[...lookUps.values()].join('\n')} END CASE;
      RETURN coalesce(stored, deleted_row(entry.table_name, entry.row_key), '{}');
    END $$;

    CREATE OR REPLACE FUNCTION placement_of(entry change_entries) RETURNS TABLE (items text[], scopes text[], effect text)
    LANGUAGE sql STABLE AS $$
      SELECT coalesce(array_remove(${byTable(({ items }) => `ARRAY[${items.map(sqlOf)}]`)}, NULL), '{}'),
             coalesce(${byTable(({ scopes }) => `ARRAY[${scopes.map(sqlOf)}]`)}, '{}'),
             coalesce(${byTable(({ effect }) => (effect ? sqlOf(effect) : 'direct'))}, 'touched')
      FROM (
        -- Only an update lacks its key, and joining two values builds all of both again.
        SELECT CASE WHEN entry.before IS NULL THEN entry.after WHEN entry.after IS NULL THEN entry.before
                    WHEN entry.table_name = ANY('{${lookedUp}}') THEN placing_columns(entry) || entry.row_key || entry.after
                    ELSE entry.row_key || entry.after END AS data,
               CASE WHEN entry.before IS NULL THEN 'added' WHEN entry.after IS NULL THEN 'removed' ELSE 'changed' END AS direct
        OFFSET 0) shape
      OFFSET 0
    $$;

    -- An item counts by its most direct effect, so only that one is kept.
    CREATE OR REPLACE FUNCTION items_of_change(change uuid) RETURNS SETOF change_items
    LANGUAGE plpgsql STABLE SET jit = off SET plan_cache_mode = force_generic_plan SET enable_seqscan = off AS $$
    DECLARE effects CONSTANT text[] := '{${EFFECT.values}}';
    BEGIN
      RETURN QUERY
      SELECT change, item COLLATE "C", effects[min(array_position(effects, CASE WHEN item = first THEN effect ELSE 'touched' END))], scopes
      FROM (SELECT unnest(place.items) AS item, place.items[1] AS first, place.effect, place.scopes
            FROM change_entries e, placement_of(e) place
            WHERE e.change_id = change AND e.table_name <> ALL('{${unplaced}}')) named
      GROUP BY item, scopes;
    END $$`);
}

/** Returns the case that reads the columns which a placement names, or '' if all of them are in the row's key. */
function lookUpFor(db: Db, { entity, name }: RecordedTable, { items, scopes }: Placement): string {
  const texts = [...items, ...scopes].map((template) => (typeof template === 'string' ? template : template.sql));
  const used = new Set(texts.flatMap((text) => [...text.matchAll(PROPERTY)].map(([, property]) => property!)));
  const unknown = [...used].find((property) => !(property in columnsIn(entity)));
  if (unknown) throw new Error(`The placement of ${name} names {${unknown}}, which its entity does not have`);
  const keys = db.table(entity).metadata.primaryColumns;
  const wanted = [...used].filter((property) => !keys.some(({ propertyName }) => propertyName === property));
  if (wanted.length === 0) return '';
  const pairs = wanted.map((property) => snakeCase(property)).map((column) => `'${column}', t."${column}"`);
  const sameKey = keys.map(
    ({ databaseName: column, type }) => `t."${column}" = (entry.row_key ->> '${column}')::${String(type)}`,
  );
  return `WHEN '${name}' THEN stored := (SELECT jsonb_build_object(${pairs}) FROM ${name} t WHERE ${sameKey.join(' AND ')});`;
}

function sqlOf(template: Template): string {
  if (typeof template !== 'string') return template.sql.replaceAll(PROPERTY, (_match, name) => valueOf(name));
  return `'${template.replaceAll(PROPERTY, (_match, name) => `' || ${valueOf(name)} || '`)}'`;
}

function valueOf(property: string): string {
  return `(data ->> '${snakeCase(property)}')`;
}
