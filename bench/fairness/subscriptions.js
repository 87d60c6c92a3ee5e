import { EventEmitter, once } from 'node:events';
import { createClient } from 'graphql-ws';
import { WebSocket } from 'ws';
import { loadTree } from '../support/maps.js';
import { millisecondsOf } from '../support/measure.js';

const [SUBSCRIPTIONS, EDITS] = [1000, 5];
const PATIENCE_MS = 30_000;

export default {
  title: '1,000 subscriptions on one socket, then five edits',
  async prepare(server) {
    const { boardId, ids } = await loadTree(server, 10);
    const query = `subscription { boardChanged(id: "${boardId}") { type blockIds } }`;
    const url = `${server.url.replace('http', 'ws')}/graphql`;

    return async () => {
      const socket = createClient({ url, webSocketImpl: WebSocket, connectionParams: server.headers });
      const news = new EventEmitter();
      const until = (name) => once(news, name, { signal: AbortSignal.timeout(PATIENCE_MS) });
      let [open, heard, slowest] = [SUBSCRIPTIONS, 0, 0];
      const next = () => ++heard === open && news.emit('heard by all');
      for (let n = 1; n <= SUBSCRIPTIONS; n++) {
        const error = () => {
          open--;
          news.emit(`refused ${n}`);
        };
        socket.subscribe({ query }, { next, error, complete() {} });
      }
      try {
        // The last is refused once those before it have started.
        await until(`refused ${SUBSCRIPTIONS}`);
        for (let n = 0; n < EDITS; n++) {
          heard = 0;
          const edit = () => server.rest('PATCH', `/blocks/${ids[0]}`, { content: `Edit ${n}` });
          slowest = Math.max(slowest, await millisecondsOf(() => Promise.all([until('heard by all'), edit()])));
        }
        return `${open} are accepted, and hear an edit within ${slowest.toFixed(0)} ms`;
      } finally {
        await socket.dispose();
      }
    };
  },
};
