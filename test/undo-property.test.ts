/** @wholeOn postgres */
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { Client } from './support/client.js';
import { section } from './support/knowledge.js';
import { fragment, newMap } from './support/maps.js';
import { WHOLE } from './support/depth.js';
import { useSharedServer } from './support/server.js';

const server = useSharedServer();

/** Each table with the way to its workspace. Stamps move on with every write, and a card's activity only grows. */
const TABLES = {
  boards: 'workspace_id = $1',
  blocks: 'board_id IN (SELECT id FROM boards WHERE workspace_id = $1)',
  edges: 'board_id IN (SELECT id FROM boards WHERE workspace_id = $1)',
  block_frames: 'block_id IN (SELECT k.id FROM blocks k JOIN boards b ON b.id = board_id WHERE workspace_id = $1)',
  slice_checks: 'slice_id IN (SELECT id FROM slices WHERE workspace_id = $1)',
  slice_verifications: 'slice_id IN (SELECT id FROM slices WHERE workspace_id = $1)',
  ...Object.fromEntries(
    'areas slices item_links kb_types kb_branches kb_commits kb_nodes kb_links kb_moves'
      .split(' ')
      .map((table) => [table, 'workspace_id = $1']),
  ),
};

async function stateOf(slug: string) {
  const [{ id }] = await server.sql('SELECT id FROM workspaces WHERE slug = $1', [slug]);
  const columns = Object.entries(TABLES).map(
    ([table, own]) =>
      `ARRAY(SELECT to_jsonb(t) - '{version, updated_at, announced_conflicts}'::text[] FROM ${table} t WHERE ${own} ORDER BY 1) AS ${table}`,
  );
  return (await server.sql(`SELECT ${columns.join(', ')}`, [id]))[0];
}

type Request = [method: string, route: string, body?: object];
const pick = (rows, n: number) => rows[n % rows.length] ?? {};
const node = (n: number) => `/knowledge/nodes/manual/component/n${n % 4}`;
const document = (a: number, b: number) => ({ document: [section(`Part ${a % 2}`, `Text ${b}`)] });

/** Writes aimed at what there is. Many are refused, which must leave nothing to undo. */
function writes(state, a: number, b: number): Request[] {
  const inOrder = (rows, by: string) => rows.toSorted((x, y) => String(x[by]).localeCompare(String(y[by])));
  const [blocks, cards] = [inOrder(state.blocks, 'title'), inOrder(state.slices, 'number')];
  const [block, other, card, board] = [
    pick(blocks, a),
    pick(blocks, b),
    pick(cards, a),
    pick(inOrder(state.boards, 'seq'), a),
  ];
  const edge = pick(inOrder(state.edges, 'seq'), a);
  const open = inOrder(state.kbBranches, 'seq').filter(({ status }) => status === 'open');
  const branch = b % 3 === 0 ? undefined : pick(open, a).id;
  const link = { dstKind: 'component', dstId: `n${b % 4}`, relation: a % 3 ? 'contains' : 'uses', branch };
  const nodes = [
    { ref: 'x', title: `X${a}.${b}`, parent: block.board_id === board.id ? block.id : undefined },
    { ref: 'y', title: `Y${a}.${b}`, parent: 'x' },
  ];
  return [
    ['POST', '/boards', { name: `Map ${a}`, parentBoardId: b % 2 ? board.id : undefined }],
    ['PATCH', `/boards/${board.id}`, { name: `Map ${b}`, shape: b % 2 ? 'right' : 'radial' }],
    ['DELETE', `/boards/${board.id}`],
    ['POST', `/boards/${board.id}/blocks`, { document: fragment(nodes) }],
    ['PATCH', `/blocks/${block.id}`, { title: `${block.title} and more ${b}`, content: `Body ${b}` }],
    ['PATCH', `/blocks/${block.id}`, { parentId: other.id }],
    ['PATCH', `/blocks/${other.id}`, { linkedBoardId: board.id }],
    ['DELETE', `/blocks/${block.id}`],
    ['POST', '/edges', { sourceId: block.id, targetId: other.id, kind: b % 2 ? 'goal' : 'default' }],
    ['PATCH', `/edges/${edge.id}`, { kind: b % 2 ? 'goal' : 'default', label: `Label ${b}` }],
    ['DELETE', `/edges/${edge.id}`],
    ['POST', '/areas', { name: `Area ${a}` }],
    ['POST', '/slices', { title: `Card ${a}`, areaId: pick(inOrder(state.areas, 'name'), b).id }],
    ['PATCH', `/slices/${card.id}`, { spec: `Spec ${b}`, doneWhen: `Done ${b % 2}`, tags: [`t${b}`] }],
    ['PATCH', `/slices/${card.id}`, { areaId: pick(inOrder(state.areas, 'name'), b).id ?? null }],
    ['PUT', `/slices/${card.id}/verification`, { evidence: b % 4 ? `Saw ${b}` : '' }],
    ['PATCH', `/slices/${card.id}`, { status: ['shipped', 'open', 'dropped'][b % 3] }],
    ['POST', `/slices/${card.id}/checks`, { name: 'tests', status: b % 2 ? 'passed' : 'failed' }],
    ['POST', '/links', { from: `block:${block.id}`, to: `manual/component/n${b % 4}` }],
    ['POST', '/links', { from: String(card.id), to: String(pick(cards, b).id), relation: 'blocks' }],
    ['PUT', node(a), { title: `Node ${b}`, content: document(a, b), branch }],
    ['PATCH', node(a), { content: document(b, a), branch }],
    ['DELETE', `${node(a)}${branch ? `?branch=${branch}` : ''}`],
    ['POST', `${node(a)}/links`, link],
    ['POST', `${node(b + 1)}/links`, link],
    ['POST', '/knowledge/branches', { name: `Branch ${a}` }],
    ['POST', `/knowledge/branches/${pick(open, a).id}/commits`, { commit: `abcdef${b}` }],
    ['POST', `/knowledge/branches/${pick(open, a).id}/merge`, { force: true }],
    ['POST', `/knowledge/branches/${pick(open, a).id}/${b % 3 ? 'merge' : 'abandon'}`, {}],
  ];
}

async function furnish(client: Client) {
  await newMap(client);
  for (const title of ['One', 'Two']) await client.rest('POST', '/slices', { title });
  for (const n of [0, 1, 2]) await client.rest('PUT', node(n), { content: document(n, n) });
  const { id: branch } = await client.rest('POST', '/knowledge/branches', { name: 'First' });
  await client.rest('PUT', node(3), { content: document(0, 0), branch });
}

test('random writes in all three domains, undone in reverse, give the first state back', async () => {
  const operations = new Set();
  const choices = fc.array(fc.tuple(fc.nat(999), fc.nat(11), fc.nat(11)), { minLength: 45, maxLength: 45 });
  const property = fc.asyncProperty(fc.noBias(choices), async (chosen) => {
    const team = await server.team();
    await furnish(team.admin);
    const writer = await team.key({ kind: 'full' });
    const first = await stateOf(team.slug);
    let last = first;
    for (const [kind, a, b] of chosen) {
      const reply = await writer.request(...(pick(writes(last, a, b), kind) as Request));
      expect(reply.status).toBeLessThan(500);
      if (reply.status < 300) last = await stateOf(team.slug);
    }
    const { changes } = await writer.rest('GET', `/changes?key=${writer.keyId}`);
    for (const { operation } of changes) operations.add(operation);

    // All at once, and that undone; then one by one.
    const { id } = await team.admin.rest('POST', '/changes/undo', { key: writer.keyId, since: '2000-01-01T00:00:00Z' });
    expect(await stateOf(team.slug)).toEqual(first);
    await team.admin.rest('POST', '/changes/undo', { id });
    expect(await stateOf(team.slug)).toEqual(last);
    for (const change of changes) await team.admin.rest('POST', '/changes/undo', { id: change.id });
    expect(await stateOf(team.slug)).toEqual(first);
  });
  await fc.assert(property, { seed: 7, numRuns: WHOLE ? 4 : 1, endOnFailure: true });
  // A sample is too short to meet them all.
  if (!WHOLE) return;
  expect([...operations]).toEqual(
    expect.arrayContaining(['deleteBoard', 'deleteBlock', 'updateSlice', 'deleteNode', 'linkNodes', 'mergeBranch']),
  );
}, 180_000);
