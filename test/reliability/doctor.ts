import type { Installation } from '../support/process.js';

/** What `throughline doctor` finds wrong. A PostgreSQL server for tests may run without fsync, which is no fault of the store. */
export async function complaintsAbout(installation: Installation, env = {}) {
  const { code, stdout, stderr } = await installation.run(['doctor'], env);
  const findings = stdout.trim().split('\n');
  const complaints = findings.filter((line) => !/^ok |^warning +PostgreSQL has \w+ off/.test(line));
  return code === 0 ? complaints : [...complaints, stderr];
}
