import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import { makeCards } from '../support/cards.js';

const [CARDS, WRITERS] = [5000, 20];

export default {
  title: 'An import of 5,000 cards, with 20 writers waiting on it',
  runsOn: 'postgres',
  async prepare(server) {
    const file = join(server.env.THROUGHLINE_DATA_DIR, 'cards.csv');
    writeFileSync(file, stringify(makeCards(CARDS), { header: true }));
    return async () => {
      const imported = new AbortController();
      async function write() {
        while (!imported.signal.aborted) await server.rest('POST', '/slices', { title: 'Meanwhile' });
      }
      const importing = server.command('import', file).finally(() => imported.abort());
      await Promise.all([importing, ...Array.from({ length: WRITERS }, write)]);
    };
  },
};
