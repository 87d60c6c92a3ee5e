import { writeFile, type FileHandle } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { constants, createGzip } from 'node:zlib';
import { jsonOf, type Db } from '../../core/index.js';
import { VERSION } from '../config/package-info.js';
import { FORMAT, FORMAT_VERSION, type Header, type Section, type Trailer } from './archive.js';
import { LEFT_OUT, migrationsIn, tablesIn, useExactText, type Table } from './catalog.js';

/** Wide rows are fetched apart, a few at a time, so that a run of them cannot fill the memory. */
const PASSES = [
  { width: '<= 4096', rowsAtOnce: 2000 },
  { width: '> 4096', rowsAtOnce: 16 },
];

/** Writes the transaction's snapshot as an archive. Only ever to a file, so that no slow reader can prolong it. */
export function dump(db: Db, file: FileHandle, signal?: AbortSignal): Promise<void> {
  return pipeline(textOf(db), createGzip({ level: constants.Z_BEST_SPEED }), (bytes) => writeFile(file, bytes), {
    signal,
  });
}

async function* textOf(db: Db): AsyncGenerator<string> {
  await useExactText(db);
  yield lineOf(await headerOf(db));
  let rows = 0;
  for (const table of await tablesIn(db)) {
    if (LEFT_OUT.includes(table.name)) continue;
    yield lineOf({ table: table.name, columns: table.columns.map(({ name }) => name) });
    for await (const lines of rowsOf(db, table)) {
      rows += lines.length;
      yield `${lines.join('\n')}\n`;
    }
  }
  yield lineOf({ rows });
}

async function headerOf(db: Db): Promise<Header> {
  // Not the highest id in use: undo can bring back a deleted row, whose id must not have been issued again.
  const { takenAt, sequences } = await db.one(
    { takenAt: String, sequences: jsonOf<Header['sequences']>() },
    `SELECT now() AS taken_at, coalesce(json_object_agg(sequencename, last_value::text), '{}') AS sequences
     FROM pg_sequences WHERE schemaname = current_schema() AND last_value IS NOT NULL`,
  );
  const migrations = await migrationsIn(db);
  return {
    format: FORMAT,
    version: FORMAT_VERSION,
    release: VERSION,
    takenAt,
    migrations,
    sequences,
    leftOut: LEFT_OUT,
  };
}

async function* rowsOf(db: Db, table: Table): AsyncGenerator<string[]> {
  const values = table.columns.map(({ identifier }) => `${identifier}::text`);
  for (const { width, rowsAtOnce } of PASSES) {
    await db.run(
      `DECLARE backup NO SCROLL CURSOR FOR SELECT to_json(ARRAY[${values}]::text[])::text AS line
       FROM ONLY ${table.identifier} WHERE ${widthOf(table)} ${width}`,
    );
    for (;;) {
      const rows = await db.values(String, `FETCH ${rowsAtOnce} FROM backup`);
      if (rows.length > 0) yield rows;
      if (rows.length < rowsAtOnce) break;
    }
    await db.run('CLOSE backup');
  }
}

/** SQL for a row's size in bytes, near enough, which does not have to unpack its values. */
function widthOf({ columns }: Table): string {
  const sizes = columns.map(
    ({ identifier, type }) => `coalesce(${type === 'text' ? 'octet_length' : 'pg_column_size'}(${identifier}), 0)`,
  );
  return ['0', ...sizes].join(' + ');
}

function lineOf(marker: Header | Section | Trailer): string {
  return `${JSON.stringify(marker)}\n`;
}
