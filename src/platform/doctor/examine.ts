import { count, type Db } from '../../core/index.js';
import { backlogOf } from '../backlog.repository.js';
import { migrationsIn, sealedValues } from '../backup/catalog.js';
import type { Settings } from '../config/settings.js';
import { unknownAmong } from '../database/migrate.js';
import { MIGRATIONS } from '../database/migrations/index.js';
import { hostProblems } from '../host/requirements.js';
import { Vault } from '../vault.js';
import { ok, problem, warning, type Finding } from './finding.js';
import { ACYCLIC, nodesInCycles, RULES } from './invariants.js';
import { examineRedis } from './redis-check.js';
import { settingWarnings } from './setting-checks.js';

export type { Finding };

const MOST_NAMED = 5;

/** Checks the settings, what they point at, and one snapshot of the store. It changes nothing. */
export async function examine(
  settings: Settings,
  read: (work: (db: Db) => Promise<Finding[]>) => Promise<Finding[]>,
): Promise<Finding[]> {
  return [
    ok('The settings are valid.'),
    ...settingWarnings(settings),
    ...(settings.redisUrl ? [await examineRedis(settings.redisUrl)] : []),
    ...(await read((db) => examineStore(db, settings))),
  ];
}

async function examineStore(db: Db, settings: Settings): Promise<Finding[]> {
  const lacking = await hostProblems(db);
  if (lacking.length > 0) return lacking.map(problem);
  const schema = await examineSchema(db);
  if (schema.level !== 'ok') return [schema];
  const findings = [schema, await examineDurability(db), await examineSecrets(db, settings), await examineJobs(db)];
  for (const [rule, sql] of Object.entries(RULES))
    findings.push(verdict(rule, await db.values(String, `${sql} LIMIT ${MOST_NAMED + 1}`)));
  for (const [rule, sql] of Object.entries(ACYCLIC))
    findings.push(verdict(rule, await nodesInCycles(await db.rows({ source: String, target: String }, sql))));
  return findings;
}

function verdict(rule: string, names: string[]): Finding {
  if (names.length === 0) return ok(`${rule}.`);
  return problem(
    `${rule}: not so for ${names.slice(0, MOST_NAMED).join(', ')}${names.length > MOST_NAMED ? ' and more' : ''}.`,
  );
}

async function examineSchema(db: Db): Promise<Finding> {
  const applied = await migrationsIn(db);
  if (applied.length === 0) return warning('The store is empty. The first start sets it up.');
  const unknown = unknownAmong(applied);
  if (unknown) return problem(`The store was written by a newer Throughline (${unknown}). Upgrade.`);
  const pending = MIGRATIONS.length - applied.length;
  if (pending > 0)
    return warning(`The next start applies ${count(pending, 'migration')}. The data can be checked after that.`);
  return ok('The schema is that of this release.');
}

async function examineDurability(db: Db): Promise<Finding> {
  const [off] = await db.values(
    String,
    `SELECT name FROM pg_settings WHERE name IN ('fsync', 'synchronous_commit') AND setting = 'off'`,
  );
  return off
    ? warning(`PostgreSQL has ${off} off, so a power cut can lose acknowledged writes.`)
    : ok('Commits are synced to disk.');
}

async function examineSecrets(db: Db, settings: Settings): Promise<Finding> {
  const vault = new Vault(settings);
  const unreadable = (await sealedValues(db)).filter((sealed) => !vault.canOpen(sealed));
  if (unreadable.length === 0) return ok('Stored provider keys and bot tokens open.');
  return problem(
    `${count(unreadable.length, 'stored secret')} cannot be opened. Set the THROUGHLINE_SECRET that was in use, or enter them again.`,
  );
}

async function examineJobs(db: Db): Promise<Finding> {
  const { failures } = await backlogOf(db);
  if (failures === 0) return ok('No background job has been given up on.');
  return warning(
    `${count(failures, 'background job')} failed for good. The column last_error of the table jobs says why.`,
  );
}
