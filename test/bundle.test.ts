// The command runs from `dist/bundle`, and most tests from the files beside it. These try what bundling could break.
import { readFileSync } from 'node:fs';
import { beforeAll, expect } from '@jest/globals';
import { Client as McpClient, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { buildClientSchema, buildSchema, getIntrospectionQuery, lexicographicSortSchema, printSchema } from 'graphql';
import { Client } from './support/client.js';
import { slowTest } from './support/depth.js';
import { eventually } from './support/eventually.js';
import { useInstallations } from './support/process.js';
import { OWNER_KEY } from './support/server.js';
import { importRefusal, importText } from './support/transfer.js';

const newInstallation = useInstallations();
let owner: Client;

beforeAll(async () => {
  const env = { THROUGHLINE_OWNER_KEY: OWNER_KEY, REDIS_URL: process.env.TEST_REDIS_URL };
  owner = new Client((await (await newInstallation()).serve(env)).url, OWNER_KEY);
});

const read = (path: string) => readFileSync(new URL(`../${path}`, import.meta.url), 'utf8');
const printed = (schema) => printSchema(lexicographicSortSchema(schema));

slowTest('the types that classes name are those of the contracts', async () => {
  expect((await owner.http('GET', '/api/openapi.json')).body).toEqual(JSON.parse(read('contracts/openapi.json')));
  const served = buildClientSchema(await owner.data(getIntrospectionQuery()));
  expect(printed(served)).toBe(printed(buildSchema(read('contracts/schema.graphql'))));
});

slowTest('files beside the code are found', async () => {
  for (const path of ['/', '/api/docs', '/api/docs/swagger-ui.css'])
    expect([path, (await owner.http('GET', path)).status]).toEqual([path, 200]);
  expect((await owner.tool('list_docs')).sections).not.toEqual([]);
  const { id: boardId } = await owner.tool('create_board', { name: 'Drawn' });
  const document = { version: 'mmap.v1', kind: 'fragment', nodes: [{ ref: 'root', title: 'Root' }], edges: [] };
  await owner.tool('apply_map', { boardId, document });
  const { content } = await owner.call('review_map', { boardId, format: 'png' });
  expect(content[1]).toMatchObject({ mimeType: 'image/png' });
});

slowTest.each([
  ['in the server', 1],
  ['on a thread', 200_000],
])('a file that is read %s is imported or refused', async (_, spaces) => {
  const opml = (body: string) => `<opml version="2.0">${' '.repeat(spaces)}<body>${body}</body></opml>`;
  const { counts } = await importText(owner, `${spaces}.opml`, opml('<outline text="Root"/>'));
  expect(counts).toContainEqual(expect.objectContaining({ noun: 'map', created: 1 }));
  expect(await importRefusal(owner, 'torn.opml', opml('<outline text="Root">'))).toMatch(/XML/);
});

slowTest('the MCP client and a subscriber are served', async () => {
  const subscriber = await owner.subscribe('subscription { sliceChanged { type } }');
  const client = new McpClient({ name: 'test', version: '1' }, { versionNegotiation: { mode: { pin: '2026-07-28' } } });
  const requestInit = { headers: { authorization: `Bearer ${OWNER_KEY}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', owner.url), { requestInit }));
  expect((await client.callTool({ name: 'create_slice', arguments: { title: 'Heard' } })).isError).toBeFalsy();
  await eventually(() => expect(subscriber.received).toContainEqual({ sliceChanged: { type: 'slice.created' } }));
  await Promise.all([client.close(), subscriber.close()]);
});

slowTest('the licences of the bundled packages come with them', () => {
  expect(read('dist/bundle/LICENSES.txt')).toMatch(
    /^== @nestjs\/core \S+ \(MIT\)\n\n[^=]*Permission is hereby granted/m,
  );
});
