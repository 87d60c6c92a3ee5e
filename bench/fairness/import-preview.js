import { uploadJira } from '../support/jira.js';

const CARDS = 5000;

export default {
  title: 'Preview an import of 5,000 cards',
  async prepare(server) {
    const { id: upload } = await uploadJira(server, CARDS);
    return async () => {
      const { counts } = await server.rest('POST', '/imports', { upload, dryRun: true });
      if (counts[0].created !== CARDS) throw new Error(`It would create ${counts[0].created}`);
    };
  },
};
