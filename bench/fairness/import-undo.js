import { setTimeout as sleep } from 'node:timers/promises';
import { uploadJira } from '../support/jira.js';

const CARDS = 5000;

export default {
  title: 'Undo an import of 5,000 cards',
  maxReadMs: ({ embedded }) => (embedded ? 2500 : undefined),
  async prepare(server) {
    const { id: upload } = await uploadJira(server, CARDS);
    const { change } = await server.rest('POST', '/imports', { upload });
    while (!(await server.rest('GET', '/search/status')).settled) await sleep(500);
    return async () => {
      await server.rest('POST', '/changes/undo', { id: change });
      const { total } = await server.rest('GET', '/slices');
      if (total > 0) throw new Error(`It left ${total} cards`);
    };
  },
};
