import type { Db } from '../../core/index.js';
import type { Archive, Batch, Header } from './archive.js';
import { REBUILT, tablesIn, useExactText, type Table } from './catalog.js';

interface Suspension {
  suspend: string;
  resume: string;
}

/**
 * Fills tables that the archive's own migrations have just made. Returns the names of the archive's other tables,
 * which someone kept in the same database and which have no place here.
 */
export async function load(db: Db, archive: Archive, header: Header): Promise<string[]> {
  const all = await tablesIn(db);
  const tables = all.filter(({ name }) => !header.leftOut.includes(name));
  const suspensions = await suspensionsOf(db, tables);
  for (const { suspend } of suspensions) await db.run(suspend);
  // A migration may have put rows in, which the archive has too.
  for (const { identifier } of tables) await db.run(`DELETE FROM ${identifier}`);
  await useExactText(db);

  const unseen = new Set(tables);
  const strangers = new Set<string>();
  for await (const batch of archive.batches()) {
    const table = tables.find(({ name }) => name === batch.table);
    if (table) {
      unseen.delete(table);
      await insert(db, archive, table, batch);
    } else strangers.add(batch.table);
  }
  for (const { name } of unseen) throw archive.damaged(`it lacks the table ${name}`);

  for (const { name } of all) if (REBUILT[name] && header.leftOut.includes(name)) await db.run(REBUILT[name]);
  await db.run(`ANALYZE ${all.map(({ identifier }) => identifier)}`);
  for (const { resume } of suspensions) await db.run(resume);
  await db.run(
    `SELECT setval(quote_ident(key), value::bigint) FROM json_each_text($1) WHERE to_regclass(quote_ident(key)) IS NOT NULL`,
    [JSON.stringify(header.sequences)],
  );
  return [...strangers];
}

/**
 * Triggers would repeat work whose results are in the archive, and foreign keys would dictate an order, which rows that
 * refer to each other do not have. A table's owner may lift both; putting a key back checks every row against it.
 */
function suspensionsOf(db: Db, tables: Table[]): Promise<Suspension[]> {
  return db.rows(
    { suspend: String, resume: String },
    `SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS suspend,
            format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) AS resume
     FROM (SELECT * FROM pg_constraint WHERE contype = 'f' AND conrelid = ANY ($1::text[]::regclass[]) ORDER BY oid) foreign_keys
     UNION ALL
     SELECT format('ALTER TABLE %s DISABLE TRIGGER %I', tgrelid::regclass, tgname),
            format('ALTER TABLE %s ENABLE TRIGGER %I', tgrelid::regclass, tgname)
     FROM pg_trigger WHERE NOT tgisinternal AND tgenabled = 'O' AND tgrelid = ANY ($1::text[]::regclass[])`,
    [tables.map(({ identifier }) => identifier)],
  );
}

/** Names and types in the statement are the catalog's; nothing from the archive becomes SQL. */
async function insert(db: Db, archive: Archive, table: Table, { columns, lines }: Batch): Promise<void> {
  if (columns.length !== table.columns.length || table.columns.some(({ name }) => !columns.includes(name))) {
    throw archive.damaged(`the columns of ${table.name} are not those that its migrations make`);
  }
  if (lines.length === 0) return;
  const values = table.columns.map(({ name, type }) => `(line ->> ${columns.indexOf(name)})::${type}`);
  await db.run(
    `INSERT INTO ${table.identifier} (${table.columns.map(({ identifier }) => identifier)}) OVERRIDING SYSTEM VALUE
     SELECT ${values} FROM jsonb_array_elements($1) line`,
    [`[${lines}]`],
  );
}
