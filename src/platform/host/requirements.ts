// What Throughline needs of a PostgreSQL server. A start refuses a server that lacks any of it, and `doctor` lists it.
import type { Db } from '../../core/index.js';
import { StartupError } from '../startup-error.js';
import { describeHost, objectionToCreating, type Extension, type Host } from './host.repository.js';

const OLDEST_MAJOR = 15;
/** The first with `binary_quantize`, `l2_normalize` and the Hamming distance. */
const OLDEST_PGVECTOR = '0.7.0';
const PACKAGES = { vector: 'pgvector', pg_trgm: "PostgreSQL's contrib modules" };

export async function requireFitHost(db: Db): Promise<void> {
  const problems = await hostProblems(db);
  if (problems.length > 0) throw new StartupError(problems.join(' '));
}

/** Returns each thing that the server lacks, with the way out. It changes nothing. */
export async function hostProblems(db: Db): Promise<string[]> {
  const host = await describeHost(db, Object.keys(PACKAGES));
  const problems = shortcomingsOf(host);
  if (problems.length > 0) return problems;
  for (const { name } of host.extensions.filter(({ installed }) => !installed)) {
    const objection = await objectionToCreating(db, name);
    if (!objection) continue;
    problems.push(
      `The role ${host.role} cannot create the extension ${name} (${objection}). Have an administrator run ` +
        `CREATE EXTENSION ${name}; in the database ${host.database}. A managed host may need it allowed in its console first.`,
    );
  }
  return problems;
}

function shortcomingsOf(host: Host): string[] {
  if (host.major < OLDEST_MAJOR)
    return [`The server is PostgreSQL ${host.major}, and Throughline needs ${OLDEST_MAJOR} or later. Upgrade it.`];
  const problems = Object.entries(PACKAGES).flatMap(([name, source]) => {
    const extension = host.extensions.find((each) => each.name === name);
    if (!extension) return `The PostgreSQL server does not have the extension ${name}. Install ${source} on it.`;
    return (name === 'vector' ? tooOld(extension, host) : undefined) ?? outOfSight(extension, host) ?? [];
  });
  if (host.canHoldTables) return problems;
  return [
    ...problems,
    `The role ${host.role} cannot create tables. Have an administrator run ` +
      `GRANT USAGE, CREATE ON SCHEMA public TO ${host.role}; in the database ${host.database}.`,
  ];
}

function tooOld({ installed, offered }: Extension, { database }: Host): string | undefined {
  const isOld = (version: string): boolean => version.localeCompare(OLDEST_PGVECTOR, 'en', { numeric: true }) < 0;
  if (!isOld(installed ?? offered)) return undefined;
  const steps = [
    isOld(offered) && 'Install a newer pgvector on the server.',
    installed && `Have an administrator run ALTER EXTENSION vector UPDATE; in the database ${database}.`,
  ];
  const cause = `The database has pgvector ${installed ?? offered}, and Throughline needs ${OLDEST_PGVECTOR} or later.`;
  return [cause, ...steps].filter(Boolean).join(' ');
}

function outOfSight({ name, hiddenIn }: Extension, { role }: Host): string | undefined {
  if (!hiddenIn) return undefined;
  return (
    `The extension ${name} is in the schema ${hiddenIn}, which the role ${role} does not search. Have an administrator ` +
    `run GRANT USAGE ON SCHEMA ${hiddenIn} TO ${role}; ALTER ROLE ${role} SET search_path = public, ${hiddenIn};`
  );
}
