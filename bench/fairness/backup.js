import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { loadCards, makeCards } from '../support/cards.js';

const SETTLE_MS = 10_000;

export default {
  title: 'A backup of 5,000 cards',
  async prepare(server) {
    await loadCards(server, makeCards(5000));
    // The vacuum and checkpoint that follow an import are no part of a backup.
    await sleep(SETTLE_MS);
    const file = join(server.env.THROUGHLINE_DATA_DIR, 'backup.jsonl.gz');
    return async () => {
      const { stdout } = await server.command('backup', file);
      return `${/[\d,]+ rows/.exec(stdout)}, ${(statSync(file).size / 2 ** 20).toFixed(1)} MB`;
    };
  },
};
