/** @wholeOn postgres */
// No reply of any tool passes the limit, and an assistant that follows the notices gets all of it.
import { beforeAll, describe, expect, test } from '@jest/globals';
import type { Client } from './support/client.js';
import { slowTest, WHOLE } from './support/depth.js';
import { Knowledge, section } from './support/knowledge.js';
import { fragment, newMap, numbered } from './support/maps.js';
import { Worker } from './support/orchestration.js';
import { Reader } from './support/reading-on.js';
import { useSharedServer } from './support/server.js';
import type { Team } from './support/team.js';

const server = useSharedServer();
let team: Team;
let admin: Client;

beforeAll(async () => {
  team = await server.team();
  admin = team.admin;
});

/** Its characters take from one to four bytes, and no two stretches of it are alike. */
function prose(length: number) {
  let text = '';
  for (let n = 0; text.length < length - 20; n++) text += `${n}"é"漢字🌱 `;
  return `${text}end`;
}
const LONG = prose(WHOLE ? 140_000 : 30_000);
const withoutMarks = ({ truncated: _truncated, notice: _notice, ...reply }) => reply;

describe.each(WHOLE ? [8000, undefined, 80_000] : [undefined])('with max_reply=%s', (maxReply) => {
  const reader = () => new Reader(admin, maxReply);

  /** Follows `offset` through markdown. */
  async function document(name: string, args: object) {
    let [whole, offset] = ['', '0'];
    while (offset) {
      const { text } = await reader().call(name, { ...args, offset });
      whole += text.replace(/\n\n\[Truncated at .*\]$/, '');
      offset = /offset (\d+) for the rest\.\]$/.exec(text)?.[1];
    }
    return whole;
  }

  /** Follows a cursor or an offset through a list. */
  async function rows(name: string, args: object, list: string) {
    const all = [];
    for (let next = {}; next;) {
      const page = await reader().whole(name, { ...args, ...next });
      all.push(...page[list]);
      next = page.cursor ? { cursor: page.cursor } : page.nextOffset && { offset: page.nextOffset };
    }
    return all;
  }

  test('apply_map gives every id, and the map and its graph every block', async () => {
    const nodes = numbered(300, (n) => ({ ref: `根${n}`.padEnd(40, '字'), title: prose(80) }));
    const edges = nodes
      .slice(200)
      .map(({ ref }, n) => ({ ref: `e${n}`, source: nodes[n].ref, target: ref, kind: 'goal' }));
    const { id: boardId } = await admin.tool('create_board', { name: 'Wide' });
    const applied = await reader().whole('apply_map', { boardId, document: fragment(nodes, edges) });
    const stored = await admin.rest('GET', `/boards/${boardId}/document`);
    expect(nodes.map(({ ref }) => applied.nodes[ref])).toEqual(stored.nodes.map(({ id }) => id));
    expect(new Set(Object.values(applied.edges))).toEqual(new Set(stored.edges.map(({ id }) => id)));
    expect(/do not send it again/.test(applied.notice)).toBe(maxReply !== 80_000);

    expect(await rows('get_board', { boardId }, 'nodes')).toEqual(stored.nodes);
    expect(await rows('get_graph', { boardId, detail: 'full' }, 'isolated')).toHaveLength(100);
    expect(await rows('review_map', { boardId, format: 'none' }, 'unconnected')).toHaveLength(100);
    const hits = await reader().whole('search_blocks', { query: 'end', boardId, limit: 50 });
    expect(hits.hits).toHaveLength(50);
  });

  test("a map's page says at its start which blocks it holds", async () => {
    const { boardId } = await newMap(
      admin,
      numbered(120, () => ({ content: prose(600) })),
    );
    for (const format of ['json', 'tree', 'markdown']) {
      const { text } = await reader().call('get_board', { boardId, format, offset: 2 });
      const [, last] = /holds blocks 3 to (\d+) of 120/.exec(text.slice(0, 200)) ?? [];
      expect(text.match(/Block \d+/g)).toHaveLength(Number(last) - 2);
    }
  });

  test('a long body comes whole from the write, the map and history', async () => {
    const { boardId, ids } = await newMap(admin);
    const patch = { content: LONG };
    expect(await reader().whole('update_block', { id: ids.beds, patch })).toMatchObject(patch);
    const items = [ids.pond, ids.herbs].map((id) => ({ id, patch }));
    expect((await reader().whole('update_blocks', { boardId, items })).updated).toMatchObject([patch, patch]);

    let page = await reader().whole('get_board', { boardId });
    const [, id] = /blockIds \["(.+?)"\]/.exec(page.notice);
    let body = page.nodes.find((node) => node.id === id).content;
    for (let from; (from = /contentOffset (\d+)/.exec(page.notice)?.[1]); body += page.nodes[0].content) {
      page = await reader().whole('get_board', { boardId, blockIds: [id], contentOffset: from });
    }
    expect(body).toBe(LONG);
    const [change] = (await admin.tool('list_changes', { item: `block:${ids.pond}` })).changes;
    expect((await rows('list_changes', { id: change.id }, 'edits')).length).toBeGreaterThanOrEqual(2);
  });

  test('a long card comes whole, alone and in its context', async () => {
    const constraints = prose(25_000);
    const { id, ref } = await admin.tool('create_slice', { title: 'Long', spec: LONG, constraints, done_when: 'Read' });
    expect(await document('get_slice', { slice: ref })).toContain(LONG);
    const { markdown } = await admin.rest('GET', `/slices/${id}/context?maxTokens=20000`);
    expect(markdown).toContain(constraints);
    expect(await reader().whole('get_context', { slice: ref, max_tokens: 20_000 })).toBe(markdown);
  });

  test('a long node comes whole as JSON, as markdown and in its branch', async () => {
    const kb = new Knowledge(admin);
    const id = `long-${maxReply}`;
    await kb.add(id, { document: [section('Short', 'Brief'), section('Long', section('Inner', LONG))] });
    const node = await reader().whole('kb_read', kb.args('get', { id }));
    expect(node.content.document[1].children[0].children[0].text).toBe(LONG);
    expect(await document('kb_read', kb.args('get', { id, format: 'markdown' }))).toContain(LONG);

    const draft = await kb.open();
    await draft.add(`new-${id}`, { document: [section('Long', LONG)] });
    const compared = await document('kb_branch', { action: 'compare', id: draft.branch, node: `component/new-${id}` });
    expect(compared).toContain(LONG);
  });

  test('a long brief, flow, skill and chat come whole', async () => {
    const instructions = prose(29_000);
    const id = await new Worker(admin).newFlow({ prompt: { instructions } });
    expect((await reader().whole('kb_flow', { action: 'describe', id })).prompt.instructions).toBe(instructions);
    expect((await reader().whole('kb_flow', { action: 'brief', id })).prompt).toContain(instructions);

    const { boardId } = await newMap(admin);
    const skill = await admin.tool('create_skill', { slug: `long-${maxReply}`, title: 'Long', body: instructions });
    await admin.rest('PUT', `/skills/${skill.id}/boards`, { boardIds: [boardId] });
    expect(await reader().whole('get_doc', { section: skill.slug, boardId })).toContain(instructions);
    expect((await rows('list_skills', { detail: 'full' }, 'skills')).at(-1).body).toBe(instructions);

    const { code } = await admin.rest('POST', '/chats', { title: 'Long' });
    const sent = [prose(7000), prose(7500), prose(7900)];
    for (const text of sent) await admin.rest('POST', `/chats/${code}/messages`, { text });
    const wait = async () => (await reader().whole('kb_chat', { action: 'wait', id: code, timeout: 0 })).messages;
    const messages = [...(await wait()), ...(await wait())];
    expect(messages.map(({ text }) => text)).toEqual(sent);
    expect(await rows('kb_chat', { action: 'history', id: code }, 'messages')).toEqual(messages);
  });

  slowTest('every tool refuses huge arguments within the limit', async () => {
    const { tools } = await admin.rpc('tools/list');
    const unknown = Object.fromEntries(Array.from({ length: 400 }, (_, n) => [`${n}`.padEnd(90, '字'), 1]));
    for (const { name } of tools) expect([name, (await reader().call(name, unknown)).isError]).toEqual([name, true]);
  });
});

test('a long refusal stays a refusal, and can be read to its end', async () => {
  const kb = new Knowledge(admin);
  const titles = Array.from({ length: 60 }, (_, n) => `${n}`.padEnd(70, '字'));
  await kb.add('sections', { document: titles.map((title) => section(title, 'Text')) });
  const reader = new Reader(admin, 8000);
  const args = kb.args('get', { id: 'sections', section: 'Absent' });
  expect(await reader.call('kb_read', args)).toMatchObject({
    isError: true,
    text: expect.stringContaining('read_more'),
  });
  expect(await reader.whole('kb_read', args)).toBe(await admin.refusal('kb_read', args));
});

test('the rest of a reply is for its own key, in any toolset, for an hour', async () => {
  const assistant = await team.key({ toolsets: ['knowledge'], readOnly: true });
  await new Knowledge(admin).add('kept', { document: [section('Long', LONG)] });
  const first = await new Knowledge(assistant).read('get', { id: 'kept' });
  expect(withoutMarks(first)).toMatchObject({ id: 'kept', version: expect.any(Number) });
  const [, id] = /with id "(\w+)"/.exec(first.notice);
  expect(await assistant.tool('read_more', { id, part: 2 })).toHaveProperty('rest');
  expect(await assistant.refusal('read_more', { id, part: 99 })).toMatch(/`part` must be at most \d/);
  expect(await admin.refusal('read_more', { id, part: 2 })).toContain('No reply is kept');
  await server.sql(`UPDATE kept_replies SET kept_at = now() - interval '61 minutes' WHERE id = $1`, [id]);
  expect(await assistant.refusal('read_more', { id, part: 2 })).toContain('No reply is kept');
});

test("a key's oldest kept replies give way to a new one", async () => {
  const kb = new Knowledge(await team.key());
  const keptId = async (id: string) => {
    await kb.add(id, { document: [section('Long', LONG)] });
    return /with id "(\w+)"/.exec((await kb.read('get', { id })).notice)[1];
  };
  const old = await keptId('older');
  await server.sql('UPDATE kept_replies SET bytes = 20000000 WHERE id = $1', [old]);
  const ids = [old, await keptId('newer')];
  expect(await server.sql('SELECT id FROM kept_replies WHERE id = ANY($1)', [ids])).toEqual([{ id: ids[1] }]);
});

test.each(['7999', '80001', 'lots'])('max_reply=%s is refused', async (size) => {
  const { status, body } = await admin.http('POST', `/mcp?max_reply=${size}`, {
    jsonrpc: '2.0',
    id: 1,
    method: 'ping',
  });
  expect([status, body.detail]).toEqual([400, expect.stringContaining('max_reply')]);
});

test('a tool that exists for no key is a protocol error, and one that this key may not use is a refusal', async () => {
  const reader = await team.key({ toolsets: ['maps'] });
  const call = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'get_bored' } };
  expect((await reader.http('POST', '/mcp', call)).body.error).toEqual({
    code: -32602,
    message: expect.stringMatching(/no tool "get_bored". Yours are: .*get_board/),
  });
  expect(await reader.refusal('list_slices')).toContain('cards toolset');
});

test('a reply has its length, and a type without parameters, which some clients compare exactly', async () => {
  const client = await (await server.team()).key();
  const { headers, text } = await client.http('POST', '/mcp', { jsonrpc: '2.0', id: 'größe', method: 'ping' });
  expect(headers.get('content-type')).toBe('application/json');
  expect(headers.get('content-length')).toBe(String(Buffer.byteLength(text)));
});
