import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../core/refusal.js';
import { count } from '../core/text.js';
import type { Settings } from '../platform/config/settings.js';
import { settingWarnings } from '../platform/doctor/setting-checks.js';
import { warning, type Finding } from '../platform/doctor/finding.js';
import { Api } from './api.js';
import { Connection } from './connection.js';
import { DataFolder } from './data-folder.js';

/** Asks the server if one is running. Otherwise it opens the store itself, since starting a server would migrate it. */
export async function doctor(settings: Settings): Promise<void> {
  const isServed = settings.client.url !== undefined || new DataFolder(settings.dataDirectory).server() !== undefined;
  const findings = await (isServed ? askServer(settings) : examineHere(settings));
  for (const { level, text } of findings) console.log(`${level.padEnd(8)} ${text}`);
  const problems = findings.filter(({ level }) => level === 'problem').length;
  if (problems > 0) throw new Refusal('refused', `Found ${count(problems, 'problem')}.`);
}

async function askServer(settings: Settings): Promise<Finding[]> {
  const api = new Api(new Connection(settings, 'operator'), {});
  return (await api.call<{ findings: Finding[] }>('GET', '/doctor')).findings;
}

async function examineHere(settings: Settings): Promise<Finding[]> {
  if (!settings.databaseUrl && !existsSync(join(settings.dataDirectory, 'database'))) {
    return [
      ...settingWarnings(settings),
      warning(`There is no store in ${settings.dataDirectory} yet. The first start makes one.`),
    ];
  }
  const { examineUnserved } = await import('../platform/doctor/unserved.js');
  return examineUnserved(settings);
}
