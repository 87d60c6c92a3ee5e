import { fragment } from '../support/maps.js';
import { untilIndexed } from '../support/search.js';
import { words } from '../support/text.js';

const [SIBLINGS, BODY_LENGTH, AT_ONCE] = [400, 8000, 3];

export default {
  title: 'Three GraphQL queries that each multiply 400 bodies of 8 KB by 400',
  async prepare(server) {
    const { id } = await server.rest('POST', '/boards', { name: 'Siblings' });
    const siblings = Array.from({ length: SIBLINGS }, (_, n) => ({
      ref: `n${n}`,
      title: words(3),
      content: words(2000).slice(0, BODY_LENGTH),
      parent: 'root',
    }));
    const document = fragment([{ ref: 'root', title: 'Root' }, ...siblings]);
    await server.rest('POST', `/boards/${id}/blocks`, { document });
    await untilIndexed(server);

    async function ask() {
      const query = `{ board(id: "${id}") { blocks { parent { children { content } } } } }`;
      const headers = { ...server.headers, 'content-type': 'application/json' };
      const response = await fetch(`${server.url}/graphql`, {
        method: 'POST',
        headers,
        body: JSON.stringify({ query }),
      });
      const code = (await response.json()).errors?.[0].extensions.code;
      if (code !== 'too_large') throw new Error(`The query ended with ${code ?? 'a reply'}`);
    }
    return () => Promise.all(Array.from({ length: AT_ONCE }, ask)).then(() => 'Refused as too large');
  },
};
