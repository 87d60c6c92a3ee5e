// Fails if contracts/ would break a client of the last release. With --renew, makes today's contracts the released ones.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { gunzipSync, gzipSync } from 'node:zlib';
import { ROOT } from '../checkout.js';
import { CONTRACT_FILES, contractBreaks } from './contract-breaks.js';

const BASELINE = 'test/fixtures/released-contracts.json.gz';

const { renew } = parseArgs({ options: { renew: { type: 'boolean' } } }).values;
const current = Object.fromEntries(
  CONTRACT_FILES.map((file) => [file, readFileSync(join(ROOT, 'contracts', file), 'utf8')]),
);
const breaks = contractBreaks(JSON.parse(gunzipSync(readFileSync(join(ROOT, BASELINE)))), current);
for (const sentence of breaks) console.error(sentence);

if (renew) {
  writeFileSync(join(ROOT, BASELINE), gzipSync(JSON.stringify(current), { level: 9 }));
  console.log(`Wrote ${BASELINE}`);
} else if (breaks.length > 0) {
  console.error('These changes break clients of the last release. Keep what was released, and add beside it.');
  process.exitCode = 1;
}
