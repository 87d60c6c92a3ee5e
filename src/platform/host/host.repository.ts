import { jsonOf, type Db } from '../../core/index.js';

export interface Extension {
  name: string;
  /** The version that the server would install. */
  offered: string;
  installed: string | null;
  /** The schema that it is installed in, if that is not on the search path. */
  hiddenIn: string | null;
}

export interface Host {
  major: number;
  role: string;
  database: string;
  /** Whether the role owns tables here already, or may create them. */
  canHoldTables: boolean;
  extensions: Extension[];
}

export function describeHost(db: Db, extensions: readonly string[]): Promise<Host> {
  return db.one(
    { major: Number, role: String, database: String, canHoldTables: Boolean, extensions: jsonOf<Extension[]>() },
    `SELECT current_setting('server_version_num')::int / 10000 AS major,
       quote_ident(current_user) AS role, quote_ident(current_database()) AS database,
       to_regclass('migrations') IS NOT NULL OR coalesce(has_schema_privilege(current_schema, 'CREATE'), false) AS can_hold_tables,
       (SELECT coalesce(json_agg(json_build_object('name', name, 'offered', default_version, 'installed', installed_version,
          'hiddenIn', CASE WHEN nspname <> ALL(current_schemas(true)) THEN quote_ident(nspname) END)), '[]')
        FROM pg_available_extensions LEFT JOIN pg_extension ON extname = name LEFT JOIN pg_namespace n ON n.oid = extnamespace
        WHERE name = ANY($1)) AS extensions`,
    [extensions],
  );
}

/**
 * Creates the extension and takes it back, and returns the server's objection if it had one. Managed hosts grant this
 * right in ways that the catalog does not show.
 */
export async function objectionToCreating(db: Db, extension: string): Promise<string | undefined> {
  const rollBack = await db.savepoint();
  const objection = await db.run(`CREATE EXTENSION IF NOT EXISTS ${extension}`).then(
    () => undefined,
    (error: Error) => error.message,
  );
  await rollBack();
  return objection;
}
