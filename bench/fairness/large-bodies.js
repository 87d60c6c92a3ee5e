import { setTimeout as sleep } from 'node:timers/promises';
import { rareWordOf, words } from '../support/text.js';

const [BODIES, BODY_LENGTH] = [50, 200_000];

export default {
  title: 'Write 50 bodies of 200 KB, as blocks, cards and nodes, then search them',
  async prepare(server) {
    const { id: boardId } = await server.rest('POST', '/boards', { name: 'Long reads' });
    await server.rest('POST', '/imports', { name: 'first.md', format: 'notes', content: 'This makes the type.' });
    const bodies = Array.from({ length: BODIES }, () => `${words(50_000).slice(0, BODY_LENGTH)} ${rareWordOf(1)}`);
    const writers = [
      (title, content) =>
        server.rest('POST', `/boards/${boardId}/blocks`, { document: { nodes: [{ ref: 'n', title, content }] } }),
      (title, spec) => server.rest('POST', '/slices', { title, spec }),
      (title, content) => server.rest('POST', '/imports', { name: `${title}.md`, format: 'notes', content }),
    ];
    return async () => {
      for (const [n, body] of bodies.entries()) await writers[n % writers.length](`Body ${n}`, body);
      const { hits } = await server.rest('GET', `/search?query=${rareWordOf(1)}&limit=${BODIES}`);
      if (hits.length !== BODIES) throw new Error(`The search found ${hits.length}`);
      while (!(await server.rest('GET', '/search/status')).settled) await sleep(500);
    };
  },
};
