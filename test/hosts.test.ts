import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { subset } from 'semver';
import { connect } from '../src/platform/database/connection.js';
import { migrate } from '../src/platform/database/migrate.js';
import { examine } from '../src/platform/doctor/examine.js';
import { explainConnectionFailure } from '../src/platform/host/connection-advice.js';
import { Database, Settings } from '../src/platform/index.js';
import { useSharedServer } from './support/server.js';
import { newStore, onPostgres } from './support/store.js';

const server = useSharedServer();

/** What `doctor` finds wrong after the statements, which are then taken back. */
function problemsAfter(...statements: string[]) {
  return server.app.get(Database).write(async (db) => {
    const rollBack = await db.savepoint();
    for (const sql of statements) await db.run(sql);
    const findings = await examine(new Settings(server.store.env), (work) => work(db));
    await rollBack();
    return findings.flatMap(({ level, text }) => (level === 'problem' ? text : [])).join('\n');
  });
}

const withPgvector = (version: string) => `UPDATE pg_extension SET extversion = '${version}' WHERE extname = 'vector'`;

test('doctor names a pgvector before 0.7, and one that the role cannot see', async () => {
  expect(await problemsAfter(withPgvector('0.6.2'))).toMatch(/pgvector 0\.6\.2.*0\.7.*ALTER EXTENSION vector UPDATE/);
  expect(await problemsAfter(withPgvector('0.10.0'))).not.toMatch(/pgvector/);
  expect(await problemsAfter('CREATE SCHEMA aside', 'ALTER EXTENSION vector SET SCHEMA aside')).toMatch(
    /search_path = public, aside/,
  );
});

test('doctor names a PostgreSQL before 15', async () => {
  const problems = await problemsAfter(
    `CREATE FUNCTION public.current_setting(text) RETURNS text LANGUAGE sql RETURN '140012'`,
    'SET LOCAL search_path = public, pg_catalog',
  );
  expect(problems).toMatch(/PostgreSQL 14.*15 or later/);
});

if (onPostgres)
  test('a start tells a role without rights what to ask for, and then succeeds', async () => {
    const store = await newStore({ migrated: false });
    const url = new URL(store.env.DATABASE_URL);
    const name = url.pathname.slice(1);
    const admin = await connect(new Settings(store.env), []);
    await admin.source.query(`CREATE ROLE ${name} LOGIN PASSWORD 'plain'; GRANT CREATE ON DATABASE ${name} TO ${name}`);
    Object.assign(url, { username: name, password: 'plain' });
    const plain = await connect(new Settings({ ...store.env, DATABASE_URL: url.href }), []);
    try {
      for (const remedy of [/GRANT USAGE, CREATE ON SCHEMA public TO \w+;/, /CREATE EXTENSION vector;/]) {
        const { message } = await migrate(plain.source).catch((error) => error);
        expect(message).toMatch(remedy);
        await admin.source.query(remedy.exec(message)[0]);
      }
      await migrate(plain.source);
      await admin.source.query(withPgvector('0.5.1'));
      await expect(migrate(plain.source)).rejects.toThrow(/pgvector 0\.5\.1/);
    } finally {
      await Promise.all([plain.close(), admin.close()]);
      await store.remove();
      await server.sql(`DROP ROLE ${name}`);
    }
  });

test.each([
  [{ code: 'SELF_SIGNED_CERT_IN_CHAIN' }, /sslmode=verify-full&sslrootcert=/],
  [{ code: 'UNABLE_TO_VERIFY_LEAF_SIGNATURE' }, /sslmode=verify-full&sslrootcert=/],
  [{ code: 'ERR_TLS_CERT_ALTNAME_INVALID' }, /sslmode=verify-ca/],
  [{ code: '28000', message: 'no pg_hba.conf entry for host "10.0.0.1", no encryption' }, /sslmode=verify-full/],
])('a connection that fails with %j is given the way out', (failure, advice) => {
  expect(explainConnectionFailure(Object.assign(new Error('It failed'), failure))).toMatch(advice);
});

test('every runtime dependency supports the versions of Node that the package does', () => {
  const read = (name: string) => JSON.parse(readFileSync(name, 'utf8'));
  const [{ engines }, { packages }] = [read('package.json'), read('package-lock.json')];
  const lacking = (range: string) =>
    Object.entries<any>(packages)
      .filter(([, { dev, engines: own }]) => !dev && own?.node && !subset(range, own.node))
      .map(([path]) => path.split('node_modules/').at(-1));
  const [node20, ...later] = engines.node.split(' || ');
  expect(packages[''].engines).toEqual(engines);
  // These ask for Node 22. They work on Node 20, where this suite runs too.
  expect(lacking(node20).toSorted()).toEqual([
    '@whatwg-node/promise-helpers',
    'content-disposition',
    'cookie',
    'file-type',
  ]);
  expect(later.flatMap(lacking)).toEqual([]);
});
