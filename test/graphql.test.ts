import { once } from 'node:events';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { getIntrospectionQuery, parse } from 'graphql';
import { WebSocket } from 'ws';
import { Client } from './support/client.js';
import { slowTest } from './support/depth.js';
import { eventually } from './support/eventually.js';
import { newMap } from './support/maps.js';
import { useSharedServer } from './support/server.js';
import type { Team } from './support/team.js';

const server = useSharedServer();
let team: Team;
let admin: Client;

beforeAll(async () => {
  team = await server.team();
  admin = team.admin;
});

describe('GraphQL', () => {
  test('nested fields cost the same statements for 300 blocks as for 3', async () => {
    const cost = async (size: number) => {
      const nodes = Array.from({ length: size }, (_, n) => ({
        ref: `n${n}`,
        title: 'Block',
        parent: n ? `n${n >> 1}` : null,
      }));
      const { boardId } = await newMap(admin, nodes);
      const query = `{ board(id: "${boardId}") { blocks { children { edges { targetBlock { title } } } } } }`;
      return (await server.statementsOf(() => admin.data(query))).length;
    };
    expect(await cost(300)).toBe(await cost(3));
  });

  test('nested fields stay in the workspace of their root field', async () => {
    const { slug } = await admin.rest('POST', '/workspaces', { slug: `${team.slug}-b`, name: 'B' });
    await admin.tool('create_board', { name: 'Elsewhere', workspace: slug });
    const { boards } = await admin.data(
      `{ boards(workspace: "${slug}") { boards { name owner { email } blocks { id } } } }`,
    );
    expect(boards.boards).toEqual([{ name: 'Elsewhere', owner: { email: team.adminEmail }, blocks: [] }]);
  });

  test('errors carry a code and a sentence, and introspection works', async () => {
    const errorOf = async (query: string, client = admin) => (await client.graphql(query)).errors[0];
    expect(await errorOf('mutation { createBoard(name: " ") { id } }')).toMatchObject({
      message: '`name` must not be blank.',
      extensions: { code: 'invalid' },
    });
    expect(await errorOf('{ nothing }')).toMatchObject({
      message: expect.stringContaining('"nothing"'),
      extensions: { code: 'invalid' },
    });
    expect((await errorOf('{ me {')).message).toMatch(/Syntax Error/);
    expect((await new Client(server.url, 'wrong').http('POST', '/graphql', { query: '{ me { email } }' })).status).toBe(
      401,
    );
    expect((await admin.data(getIntrospectionQuery())).__schema.subscriptionType.name).toBe('Subscription');
  });

  slowTest('queries that are too deep, too costly or too big are refused', async () => {
    const { boardId } = await newMap(
      admin,
      Array.from({ length: 500 }, (_, n) => ({ ref: `n${n}`, title: 'Block' })),
    );
    const messageOf = async (fields: string) =>
      (await admin.graphql(`{ board(id: "${boardId}") { ${fields} } }`)).errors[0].message;
    const nest = (field: string, times: number) => `blocks { ${`${field} { `.repeat(times)} id ${'} '.repeat(times)} }`;
    expect(await messageOf(nest('parent', 20))).toMatch(/depth/);
    expect(await messageOf(nest('children', 8))).toMatch(/costs/);
    expect(await messageOf('blocks { board { blocks { id } } }')).toMatch(/may nest 200,000 objects/);
  });

  test('a subscription follows a map for as long as its reader may', async () => {
    const [{ boardId, ids }, member] = [await newMap(admin), await team.member()];
    const query = `subscription { boardChanged(id: "${boardId}") { type blockIds board { blocks { title } } } }`;
    const early = await member.subscribe(query);
    await eventually(() =>
      expect(early.errors).toMatchObject([{ message: expect.stringContaining('not a map that you can reach') }]),
    );
    await admin.rest('PUT', `/boards/${boardId}/members/${member.userId}`, { role: 'viewer' });

    const stream = await member.subscribe(query);
    const rename = (title: string) => admin.tool('update_block', { id: ids.pond, patch: { title } });
    await rename('Lake');
    const change = {
      type: 'block.updated',
      blockIds: [ids.pond],
      board: { blocks: expect.arrayContaining([{ title: 'Lake' }]) },
    };
    await eventually(() => expect(stream.received).toContainEqual({ boardChanged: change }));
    await admin.rest('DELETE', `/keys/${member.keyId}`);
    await rename('Secret');
    await eventually(() => expect(stream.errors).toMatchObject([{ extensions: { code: 'unauthenticated' } }]));
    expect(JSON.stringify(stream.received)).not.toContain('Secret');
    await Promise.all([early.close(), stream.close()]);
  });
});

const times = (amount: number, part: (n: number) => string) =>
  Array.from({ length: amount }, (_, n) => part(n)).join(' ');
const ALIASED_INTROSPECTION = `{ ${times(20, (n) => `a${n}: __schema { ...S }`)} }
  fragment S on __Schema { ${times(20, (n) => `a${n}: types { ...T }`)} }
  fragment T on __Type { ${times(20, (n) => `a${n}: fields { name }`)} }`;
const chain = (length: number, spreads: number) => `{ me { ...F0 } }
  ${times(length, (n) => `fragment F${n} on Caller { ${`...F${n + 1} `.repeat(spreads)} }`)}
  fragment F${length} on Caller { email }`;

describe('a request that cannot run', () => {
  test.each([
    ['aliases that multiply introspection', ALIASED_INTROSPECTION, 413, /alias/],
    [
      'too much introspection',
      `{ ${times(300, (n) => `a${n}: __type(name: "Query") { name }`)} }`,
      413,
      /500 introspection/,
    ],
    ['fragments that double', chain(16, 2), 413, /10,000 selections/],
    ['too many tokens', `{ ${'__typename '.repeat(10_000)} }`, 413, /10,000 tokens/],
    ['endless braces', '{a'.repeat(4000), 413, /100 brackets/],
    ['endless lists', `{ me(workspace: ${'['.repeat(4900)}${']'.repeat(4900)}) { email } }`, 413, /100 brackets/],
    ['a fragment inside itself', '{ me { ...F } } fragment F on Caller { ...F }', 400, /within itself/],
    ['a number for a query', 5, 400, /Syntax Error/],
    ['a syntax tree for a query', JSON.stringify(parse('{ me { email } }')), 400, /Syntax Error/],
    [
      'a subscription over HTTP',
      'subscription { boardChanged(id: "x") { type } }',
      400,
      /WebSocket connection instead\.$/,
    ],
  ])('%s is refused with the cause', async (_case, query, status, message) => {
    const reply = await admin.http('POST', '/graphql', { query });
    expect([reply.status, reply.body.errors[0].message]).toEqual([status, expect.stringMatching(message)]);
  });

  test('a long chain of fragments and an aliased type still run', async () => {
    expect(await admin.data(chain(1200, 1))).toEqual({ me: { email: team.adminEmail } });
    expect(await admin.data('{ key: __type(name: "Key") { name } }')).toEqual({ key: { name: 'Key' } });
  });

  test.each([
    [{ query: '{ me { email } }' }, 200, /@/],
    [{ query: 'mutation { createBoard(name: "A") { id } }' }, 400, /Send a mutation by POST/],
    [{ query: '{ me { email } }', operationName: 'Other' }, 400, /`operationName`/],
    [{ query: '{ me { email } }', variables: '5' }, 400, /`variables`/],
  ])('GET with %j answers %i', async (parameters, status, text) => {
    expect(await admin.http('GET', `/graphql?${new URLSearchParams(parameters)}`)).toMatchObject({
      status,
      text: expect.stringMatching(text),
    });
  });

  test.each([
    ['a bad id', 'subscription { boardChanged(id: "x") { type } }', 'invalid', /`id` must be a UUID/],
    ['an unknown subscription', 'subscription { nothing }', 'invalid', /"nothing"/],
    ['an unknown query', '{ nothing }', 'invalid', /"nothing"/],
    ['depth', `subscription ${'{a'.repeat(30)}${'}'.repeat(30)}`, 'too_large', /20 levels/],
    ['multiplied introspection', ALIASED_INTROSPECTION, 'too_large', /alias/],
  ])('over a socket, %s has a code and a sentence', async (_case, query, code, message) => {
    const { errors, close } = await admin.subscribe(query);
    await eventually(() =>
      expect(errors).toMatchObject([{ message: expect.stringMatching(message), extensions: { code } }]),
    );
    await close();
  });

  test('over a socket, a syntax tree cannot pass by the limits on text', async () => {
    const socket = new WebSocket(`${server.url.replace('http', 'ws')}/graphql`, 'graphql-transport-ws');
    const exchange = async (message: object) => {
      socket.send(JSON.stringify(message));
      return JSON.parse((await once(socket, 'message'))[0]);
    };
    await once(socket, 'open');
    await exchange({ type: 'connection_init', payload: { authorization: `Bearer ${admin.secret}` } });
    for (const query of ['{ me { email } }', 'subscription { boardChanged(id: "x") { type } }']) {
      expect(await exchange({ type: 'subscribe', id: query, payload: { query: parse(query) } })).toMatchObject({
        payload: [{ message: '`query` must be text.', extensions: { code: 'invalid' } }],
      });
    }
    socket.close();
  });
});
