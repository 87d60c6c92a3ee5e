// Brings a clone up to date. It runs before anything is installed, so it uses only what Node has.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
const STAMP = join(ROOT, 'dist/.sources');

/** Installs and builds whatever is missing or stale. `dev` asks for the developer tools even if no build is due. */
export function prepareCheckout({ install = true, dev = false } = {}) {
  const sources = fingerprintOfSources();
  const isBuilt = existsSync(STAMP) && readFileSync(STAMP, 'utf8') === sources;
  if (install && !isInstalled({ dev: dev || !isBuilt })) {
    // No dependency needs its install script, and ours is this.
    run('Installing', 'npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error');
  }
  if (isBuilt) return;
  rmSync(join(ROOT, 'dist'), { recursive: true, force: true });
  // Types are for `npm run typecheck`; checking them here would hold up every start.
  run('Building', `"${process.execPath}" node_modules/typescript/bin/tsc --noCheck`);
  chmodSync(join(ROOT, 'dist/main.js'), 0o755);
  writeFileSync(STAMP, sources);
}

/** Compares the lock with npm's own record of what it installed. */
function isInstalled({ dev }) {
  const packagesIn = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')).packages : {});
  const installed = packagesIn(join(ROOT, 'node_modules/.package-lock.json'));
  return Object.entries(packagesIn(join(ROOT, 'package-lock.json')))
    .filter(([path, entry]) => path && !entry.optional && (dev || !(entry.dev || entry.devOptional)))
    .every(([path, { version }]) => installed[path]?.version === version);
}

/** By content, because a checkout or a copy changes modification times. */
function fingerprintOfSources() {
  const sources = readdirSync(join(ROOT, 'src'), { recursive: true })
    .filter((name) => name.endsWith('.ts') && !name.endsWith('.test.ts'))
    .map((name) => join('src', name));
  const hash = createHash('sha256');
  for (const file of ['tsconfig.json', 'package-lock.json', ...sources.toSorted()]) {
    hash.update(`${file}\0`).update(readFileSync(join(ROOT, file)));
  }
  return hash.digest('hex');
}

/** All output goes to stderr, since stdout may be carrying MCP or a secret. */
function run(activity, command) {
  console.error(`${activity} Throughline…`);
  const { status } = spawnSync(command, { cwd: ROOT, shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}
