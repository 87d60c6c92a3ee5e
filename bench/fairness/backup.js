import { statSync } from 'node:fs';
import { join } from 'node:path';
import { loadCards, makeCards } from '../support/cards.js';

export default {
  title: 'A backup of 5,000 cards',
  async prepare(server) {
    await loadCards(server, makeCards(5000));
    const file = join(server.env.THROUGHLINE_DATA_DIR, 'backup.jsonl.gz');
    return async () => {
      const { stdout } = await server.command('backup', file);
      return `${/[\d,]+ rows/.exec(stdout)}, ${(statSync(file).size / 2 ** 20).toFixed(1)} MB`;
    };
  },
};
