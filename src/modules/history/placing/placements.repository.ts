import { snakeCase } from 'change-case';
import { columnsIn, type Db } from '../../../core/index.js';
import type { Placement, RecordedTable, Template } from '../tables.js';

const PROPERTY = /\{(\w+)\}/g;

export function tablesUnderRecorder(db: Db): Promise<string[]> {
  return db.values(
    String,
    `SELECT DISTINCT tgrelid::regclass::text FROM pg_trigger WHERE tgfoid = 'record_entries'::regproc`,
  );
}

/**
 * Writes the function `place_of`, which says what an entry belongs to and who may see it. It lives in the database so
 * that a change of any size is placed without its rows being read back.
 */
export async function definePlaceOf(db: Db, tables: readonly RecordedTable[]): Promise<void> {
  const placed = tables.flatMap((table) => (table.place ? [{ ...table.place, table }] : []));
  const lookUps = new Map(placed.map((place) => [place, lookUpFor(db, place.table, place)]));
  const cases = placed.map(
    (place) => `WHEN '${place.table.name}' THEN
      ${lookUps.get(place) ? `IF direct = 'changed' THEN data := placing_columns(entry) || data; END IF;` : ''}
      items := array_remove(ARRAY[${place.items.map(sqlOf)}], NULL);
      scopes := ARRAY[${place.scopes.map(sqlOf)}];
      effect := ${place.effect ? sqlOf(place.effect) : 'direct'};`,
  );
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

    CREATE OR REPLACE FUNCTION place_of(entry change_entries, OUT items text[], OUT scopes text[], OUT effect text)
    LANGUAGE plpgsql STABLE AS $$
    DECLARE
      -- Only an update lacks its key, and joining two values builds all of both again.
      data jsonb := CASE WHEN entry.before IS NULL THEN entry.after WHEN entry.after IS NULL THEN entry.before
                         ELSE entry.row_key || entry.after END;
      direct text := CASE WHEN entry.before IS NULL THEN 'added' WHEN entry.after IS NULL THEN 'removed' ELSE 'changed' END;
    BEGIN
      CASE entry.table_name ${cases.join('\n')}
      ELSE items := '{}'; scopes := '{}'; effect := 'touched';
      END CASE;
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
