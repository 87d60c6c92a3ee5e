// PostgreSQL runs a query for each foreign key of each row that is added, and each key to a row that is deleted. During
// bulk work, one trigger keeps the same keys with a query for each statement. Only the embedded database may do this: it
// takes a superuser, and relies on there being no other transaction.
import type { Db, RowOf } from '../../../core/index.js';

export type BulkEvent = 'INSERT' | 'DELETE';

const REFERENCE = {
  trigger: String,
  parent: String,
  key: String,
  child: String,
  reference: String,
  cascades: Boolean,
  isDeferred: Boolean,
};
type Reference = RowOf<typeof REFERENCE>;

interface Keeping {
  /** The functions of PostgreSQL's own triggers. */
  functions: string[];
  side: 'NEW' | 'OLD';
  /** Keeps one key for the rows in `written`. */
  step(reference: Reference): string;
}

const KEEPING: Record<BulkEvent, Keeping> = {
  INSERT: {
    functions: ['"RI_FKey_check_ins"'],
    side: 'NEW',
    step: (one) => refuse(orphansIn(`(SELECT DISTINCT ${one.reference} FROM written)`, one)),
  },
  DELETE: {
    functions: ['"RI_FKey_cascade_del"', '"RI_FKey_noaction_del"'],
    side: 'OLD',
    step: ({ key, child, reference, cascades }) => {
      const orphans = `FROM ${child} WHERE ${reference} = ANY(ARRAY(SELECT ${key} FROM written))`;
      return cascades ? `DELETE ${orphans};` : refuse(orphans);
    },
  },
};

// The triggers by which PostgreSQL keeps plain foreign keys. Cascades come first.
const REFERENCES = `
  SELECT quote_ident(tgname) AS trigger, confrelid::regclass::text AS parent, quote_ident(parent.attname) AS key,
         conrelid::regclass::text AS child, quote_ident(child.attname) AS reference, confdeltype = 'c' AS cascades,
         tginitdeferred AS is_deferred
  FROM pg_trigger JOIN pg_constraint c ON c.oid = tgconstraint
  JOIN pg_attribute parent ON parent.attrelid = confrelid AND parent.attnum = confkey[1]
  JOIN pg_attribute child ON child.attrelid = conrelid AND child.attnum = conkey[1]
  WHERE tgrelid = $1::regclass AND tgfoid = ANY($2::regproc[]) AND cardinality(conkey) = 1 AND tgenabled <> 'D'
  ORDER BY cascades DESC, tgname`;

const CHILDREN = `
  SELECT DISTINCT conrelid::regclass::text FROM pg_constraint
  WHERE confrelid = $1::regclass AND conrelid IN (SELECT confrelid FROM pg_constraint)`;

export async function withKeysKeptByStatement<T>(
  db: Db,
  event: BulkEvent,
  tables: readonly string[],
  work: () => Promise<T>,
): Promise<T> {
  const all: string[] = [];
  for (const table of tables) {
    // Rows that refer to the deleted ones go too, and may themselves be referred to.
    if (event === 'DELETE') all.push(...(await db.values(String, CHILDREN, [table])));
    all.push(table);
  }
  return all.reduce((inner, table) => () => withOwnKeysKept(db, event, table, inner), work)();
}

async function withOwnKeysKept<T>(db: Db, event: BulkEvent, table: string, work: () => Promise<T>): Promise<T> {
  const { functions, side, step } = KEEPING[event];
  const references = await db.rows(REFERENCE, REFERENCES, [table, functions]);
  if (references.length === 0) return work();
  const steps = references.filter(({ isDeferred }) => !isDeferred).map(step);
  const lastSteps = references.filter(({ isDeferred }) => isDeferred).map((one) => refuse(orphansIn(one.child, one)));
  const turn = (state: string): string =>
    `ALTER TABLE ${table} ${references.map(({ trigger }) => `${state} TRIGGER ${trigger}`)}`;
  // Triggers fire in the order of their names, and history must record a row before those that go with it.
  const name = `with_keys_of_${table}_on_${event}`;
  await db.run(`
    CREATE FUNCTION ${name}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
      IF EXISTS (SELECT FROM written) THEN ${steps.join('\n')} END IF;
      RETURN NULL;
    END $$;
    CREATE TRIGGER ${name} AFTER ${event} ON ${table} REFERENCING ${side} TABLE written FOR EACH STATEMENT EXECUTE FUNCTION ${name}();
    ${turn('DISABLE')}`);
  const result = await work();
  // A table cannot be altered while checks of its rows are still deferred.
  await db.run(`
    DO $$ BEGIN ${lastSteps.join('\n')} END $$;
    SET CONSTRAINTS ALL IMMEDIATE; ${turn('ENABLE')}; DROP FUNCTION ${name} CASCADE`);
  return result;
}

function orphansIn(rows: string, { parent, key, reference }: Reference): string {
  return `FROM ${rows} c WHERE ${reference} IS NOT NULL AND NOT EXISTS (SELECT FROM ${parent} WHERE ${key} = c.${reference} OFFSET 0)`;
}

function refuse(orphans: string): string {
  return `PERFORM ${orphans}; IF FOUND THEN RAISE foreign_key_violation; END IF;`;
}
