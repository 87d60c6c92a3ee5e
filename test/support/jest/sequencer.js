import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const { default: Sequencer } = createRequire(import.meta.url)('@jest/test-sequencer');

const sharesServer = ({ path }) => Number(readFileSync(path, 'utf8').includes('useSharedServer('));

/** Jest's order, slowest first, but the files that share a server come last, so that each worker starts it once. */
export default class extends Sequencer {
  sort(files) {
    // oxlint-disable-next-line unicorn/no-array-sort -- This is Jest's method, not an array's.
    return super.sort(files).toSorted((a, b) => sharesServer(a) - sharesServer(b));
  }
}
