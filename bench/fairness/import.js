import { setTimeout as sleep } from 'node:timers/promises';
import { uploadJira } from '../support/jira.js';

const CARDS = 5000;

export default {
  title: 'Import 5,000 cards',
  maxReadMs: ({ embedded }) => (embedded ? 2500 : undefined),
  async prepare(server) {
    const { id: upload } = await uploadJira(server, CARDS);
    return async () => {
      const { counts } = await server.rest('POST', '/imports', { upload });
      if (counts[0].created !== CARDS) throw new Error(`It created ${counts[0].created}`);
      // Indexing and vacuuming follow the import, and are part of what others notice.
      while (!(await server.rest('GET', '/search/status')).settled) await sleep(500);
    };
  },
};
