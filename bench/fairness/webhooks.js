import { once } from 'node:events';
import { createServer } from 'node:http';
import { millisecondsOf } from '../support/measure.js';
import { judged } from '../support/report.js';

const QUEUED = 64;
const MAX_DELIVERY_MS = 1000;

export default {
  title: 'A webhook receiver hangs, with 64 events queued',
  settings: { THROUGHLINE_ALLOW_PRIVATE_ADDRESSES: 'true' },
  async prepare(server) {
    const receiver = createServer(
      ({ url }, response) => url === '/prompt' && receiver.emit('delivery', response.end()),
    );
    await once(receiver.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${receiver.address().port}`;
    await server.rest('POST', '/workspaces', { slug: 'other', name: 'Other' });
    await server.rest('POST', '/webhooks', { url: `${url}/hanging`, types: ['slice.created'] });
    await server.rest('POST', '/webhooks?workspace=other', { url: `${url}/prompt`, types: ['slice.created'] });

    return async () => {
      for (let n = 0; n < QUEUED; n++) await server.rest('POST', '/slices', { title: `Card ${n}` });
      const deliver = () =>
        Promise.all([once(receiver, 'delivery'), server.rest('POST', '/slices?workspace=other', { title: 'Prompt' })]);
      const milliseconds = await millisecondsOf(deliver);
      receiver.close().closeAllConnections();
      return `Another workspace's delivery took ${judged(`${milliseconds.toFixed(0)} ms`, milliseconds < MAX_DELIVERY_MS)}`;
    };
  },
};
