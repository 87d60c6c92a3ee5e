import { createClient } from 'graphql-ws';
import { WebSocket } from 'ws';
import { loadTree } from '../support/maps.js';
import { millisecondsOf } from '../support/measure.js';

const [SUBSCRIPTIONS, EDITS] = [1000, 5];

export default {
  title: '1,000 subscriptions on one socket, then five edits',
  async prepare(server) {
    const { boardId, ids } = await loadTree(server, 10);
    const query = `subscription { boardChanged(id: "${boardId}") { type blockIds } }`;
    const url = `${server.url.replace('http', 'ws')}/graphql`;

    return async () => {
      const socket = createClient({ url, webSocketImpl: WebSocket, connectionParams: server.headers });
      const streams = Array.from({ length: SUBSCRIPTIONS }, () => socket.iterate({ query }));
      // The last is refused once those before it have started.
      await streams.pop().next().catch(Boolean);
      let [heard, slowest] = [[], 0];
      for (let edit = 0; edit < EDITS; edit++) {
        const milliseconds = await millisecondsOf(async () => {
          await server.rest('PATCH', `/blocks/${ids[0]}`, { content: `Edit ${edit}` });
          heard = await Promise.all(streams.map((stream) => stream.next().catch(() => ({ done: true }))));
        });
        slowest = Math.max(slowest, milliseconds);
      }
      await socket.dispose();
      return `${heard.filter(({ done }) => !done).length} are accepted, and hear an edit within ${slowest.toFixed(0)} ms`;
    };
  },
};
