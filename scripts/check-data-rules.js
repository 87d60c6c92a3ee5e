import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './checkout.js';
import { dataLayerFaults } from './data-rules.js';

const paths = readdirSync(join(ROOT, 'src'), { recursive: true })
  .filter((name) => /(?<!\.test)\.ts$/.test(name))
  .map((name) => `src/${name.replaceAll('\\', '/')}`);
const faults = dataLayerFaults(Object.fromEntries(paths.map((path) => [path, readFileSync(join(ROOT, path), 'utf8')])));
for (const fault of faults) console.error(fault);
if (faults.length > 0) process.exitCode = 1;
