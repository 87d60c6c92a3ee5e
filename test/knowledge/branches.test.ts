import { beforeEach, describe, expect, test } from '@jest/globals';
import { slowTest } from '../support/depth.js';
import { eventually } from '../support/eventually.js';
import { keyOf, Knowledge, markdown, section } from '../support/knowledge.js';
import { useSharedServer } from '../support/server.js';
import type { Team } from '../support/team.js';

const server = useSharedServer();
let team: Team;
let main: Knowledge;
let branch: Knowledge;

const owner = (name: string) => ({ fields: { owner: name } });
const resolve = async (choice: object) =>
  branch.do('resolve', { conflict: (await branch.conflicts())[0].id, ...choice });

beforeEach(async () => {
  team = await server.team();
  main = new Knowledge(await team.key());
  for (const id of ['a', 'b', 'c']) await main.add(id, owner('Base'));
  branch = await main.open();
});

describe('a branch', () => {
  test('copies nothing, follows main, and keeps its own changes to itself', async () => {
    expect(await server.sql('SELECT FROM kb_nodes WHERE branch = $1', [branch.branch])).toEqual([]);
    await main.link('a', 'uses', 'b');
    await branch.write('delete_node', { id: 'b' });
    await branch.add('d');
    await branch.link('a', 'uses', 'd');
    await main.add('e');
    expect([await branch.ids(), await branch.links('a')]).toEqual([['a', 'c', 'd', 'e'], ['uses out d']]);
    expect([await main.ids(), await main.links('a')]).toEqual([['a', 'b', 'c', 'e'], ['uses out b']]);
    expect((await branch.do('get')).changes).toEqual({ added: 1, changed: 0, removed: 1, links: 2 });
  });

  test('is closed, reopened and merged, and keeps its commits and its diff', async () => {
    await branch.update('a', owner('New'));
    await branch.do('commit', { commit: '4f2a9c1', message: 'Hand it over' });
    await branch.do('abandon');
    expect(await branch.refusal('add_node', { id: 'late' })).toMatch(/abandoned.*Reopen/);
    expect(await branch.cannot('merge')).toMatch(/abandoned/);
    await branch.do('reopen');
    expect(await branch.do('merge')).toMatchObject({
      status: 'merged',
      commits: [{ commit: '4f2a9c1', message: 'Hand it over' }],
    });
    expect(await branch.cannot('reopen')).toMatch(/never reopens/);
    expect(await branch.do('diff')).toMatchObject({
      changes: [{ node: keyOf('a'), change: 'changed', parts: ['field owner'] }],
      conflicts: [],
    });
    const open = await main.open();
    expect((await main.do('list')).branches.map(({ id }) => id)).toEqual([open.branch, branch.branch]);
  });

  test('takes its id from its name, and is never called main', async () => {
    expect([(await main.open({ name: 'New API' })).branch, (await main.open({ name: 'new api' })).branch]).toEqual([
      'new-api',
      'new-api-2',
    ]);
    expect(await main.cannot('open', { name: 'Main' })).toMatch(/reserved/);
    expect(await main.cannot('open', { name: 'Again', id: 'new-api' })).toMatch(/is taken/);
    expect(await main.cannot('open', { name: 'Gated', work_item: keyOf('a') })).toMatch(
      /`work_item` .* is not a work item/,
    );
  });

  test('is read as a line diff, and as is then to be by persona', async () => {
    await main.update('a', { body: 'One\n```\nTwo' });
    await branch.update('a', { body: 'One\n```\nThree' });
    await branch.add('login', {}, { kind: 'use-case' });
    const report = (action: string, more = {}) => main.client.text('kb_branch', { action, id: branch.branch, ...more });
    expect(await report('compare', { node: keyOf('a') })).toMatch(/````diff\n[^]* One\n ```\n-Two\n\+Three\n````$/);
    expect(await report('context')).toMatch(
      /## Product[^]*use-case\/login \(added\)[^]*## Architect[^]*As is[^]*> Two[^]*To be[^]*> Three/,
    );
    expect(await report('context', { personas: 'product, developer' })).not.toContain('Architect');
  });
});

describe('merging', () => {
  test('combines changes to different fields and sections', async () => {
    await main.update('a', {
      document: [section('One', 'Base'), section('Two', section('Deep', 'Base'), section('Gone', 'Base'))],
    });
    await branch.update('a', {
      ...owner('Branch'),
      document: [
        section('One', 'Base'),
        section('Mine', 'New'),
        section('Two', section('Deep', 'Branch'), section('Gone', 'Base')),
      ],
    });
    await main.update(
      'a',
      { document: [section('One', 'Main'), section('Two', section('Deep', 'Base')), section('Last', 'New')] },
      { title: 'Renamed' },
    );
    await branch.do('merge');
    expect(await main.read('get', { id: 'a' })).toMatchObject({
      title: 'Renamed',
      content: {
        ...owner('Branch'),
        document: [
          section('One', 'Main'),
          section('Mine', 'New'),
          section('Two', section('Deep', 'Branch')),
          section('Last', 'New'),
        ],
      },
    });
  });

  test('an edit made after main’s builds on it, and is no conflict', async () => {
    await main.update('a', owner('Main'));
    await branch.update('a', owner('Branch'));
    expect(await branch.conflicts()).toEqual([]);
    await branch.do('merge');
    expect(await main.content('a')).toMatchObject(owner('Branch'));
  });

  test('a refusal lists every conflict with its three values, and writes nothing', async () => {
    for (const id of ['a', 'b']) {
      await branch.update(id, owner('Branch'));
      await main.update(id, owner('Main'));
    }
    await branch.add('d');
    const refusal = await branch.cannot('merge');
    expect(
      refusal.match(/field owner\. Both sides changed it\. Base: "Base"\. Main: "Main"\. Branch: "Branch"/g),
    ).toHaveLength(2);
    const { body } = await main.client.request('POST', `/knowledge/branches/${branch.branch}/merge`);
    expect(body).toMatchObject({ status: 409, conflicts: await branch.conflicts() });
    expect(await main.ids()).toEqual(['a', 'b', 'c']);
  });

  test('deleting a node that both sides added is a conflict, not a removal that never happens', async () => {
    await branch.add('d', owner('Branch'));
    await main.add('d', owner('Main'));
    await branch.write('delete_node', { id: 'd' });
    expect(await branch.conflicts()).toMatchObject([{ kind: 'deleted_in_branch', base: null }]);
    await resolve({ take: 'branch' });
    await branch.do('merge');
    expect(await main.ids()).toEqual(['a', 'b', 'c']);
  });

  test('two additions that together are too long to keep are a conflict', async () => {
    await branch.update('a', { document: [section('Mine', 'x'.repeat(300_000))] });
    await main.update('a', { document: [section('Theirs', 'y'.repeat(300_000))] });
    expect(await branch.conflicts()).toMatchObject([{ kind: 'unfit', message: expect.stringContaining('500,000') }]);
  });

  slowTest('a diff with huge conflicts can be read to its end', async () => {
    const document = (text: string) => Array.from({ length: 900 }, (_, n) => section(`${n} ${'.'.repeat(100)}`, text));
    await branch.update('a', { body: 'x'.repeat(200_000) });
    await branch.update('b', { document: document('Branch') });
    await main.update('b', { document: document('Main') });
    await main.update('a', { body: 'y'.repeat(200_000) });
    const ids = new Set();
    for (let offset = '0'; offset;) {
      const { conflicts, notice = '' } = await branch.do('diff', { offset });
      for (const { id } of conflicts) ids.add(id);
      offset = notice.match(/offset (\d+)/)?.[1];
    }
    expect(ids.size).toBe(901);
  });

  test('conflicts reach the inbox of whoever opened the branch, once however often the merge is tried', async () => {
    await branch.update('a', owner('Branch'));
    await main.update('a', owner('Main'));
    for (let attempt = 0; attempt < 2; attempt++) await branch.cannot('merge');
    await branch.do('merge', { force: true });
    const types = async () => (await team.admin.rest('GET', '/notifications')).notifications.map(({ type }) => type);
    await eventually(async () => expect(await types()).toEqual(['branch.merged', 'branch.conflicted']));
  });

  test('force can be kept for people', async () => {
    await team.admin.rest('PATCH', '/workspace', { peopleDecide: true });
    expect(await branch.cannot('merge', { force: true })).toMatch(/only a person may force a merge/);
    expect((await branch.do('merge')).status).toBe('merged');
  });

  test('two merges at once, and a write to main among them, lose nothing', async () => {
    const fields = Object.fromEntries(['x', 'y', 'z'].map((name) => [name, name]));
    await main.client.tool('kb_admin', {
      action: 'save_type',
      id: 'component',
      fields_json: { owner: 'Owner', ...fields },
    });
    for (let round = 0; round < 8; round++) {
      const [first, second] = [await main.open(), await main.open()];
      await first.update('a', { fields: { x: `${round}` } });
      await second.update('a', { fields: { y: `${round}` } });
      await Promise.all([first.do('merge'), main.update('a', { fields: { z: `${round}` } }), second.do('merge')]);
      expect((await main.content('a')).fields).toEqual({ owner: 'Base', x: `${round}`, y: `${round}`, z: `${round}` });
    }
  });

  test('of two merges at once that clash, one is refused', async () => {
    const other = await main.open();
    await Promise.all([branch.link('a', 'contains', 'b'), other.link('b', 'contains', 'a')]);
    const replies = await Promise.all(
      [branch, other].map((side) => main.client.call('kb_branch', { action: 'merge', id: side.branch })),
    );
    expect(replies.filter((reply) => reply.isError)).toHaveLength(1);
    expect((await main.read('status')).counts.links).toBe(1);
  });
});

/** What main holds, in a form that is easy to compare. */
async function stateOfMain() {
  const { nodes } = (
    await main.client.data('{ nodes { nodes { id content neighbours { relation direction node { id } } } } }')
  ).nodes;
  return nodes
    .flatMap(({ id, content, neighbours }) => [
      ...(content.fields.owner === 'Base' ? [id] : [`${id}=${content.fields.owner}`]),
      ...neighbours.filter((link) => link.direction === 'out').map((link) => `${id}>${link.node.id}`),
    ])
    .join(' ');
}

const remove = (side: Knowledge, id: string) => side.write('delete_node', { id });

// Each case: how to cause it, then what main holds after taking main, and after taking the branch or forcing.
const CONFLICTS: [kind: string, cause: () => Promise<unknown>, mains: string, branches: string][] = [
  ['both_changed', () => branch.update('a', owner('B')).then(() => main.update('a', owner('M'))), 'a=M b c', 'a=B b c'],
  ['both_added', () => branch.add('d', owner('B')).then(() => main.add('d', owner('M'))), 'a b c d=M', 'a b c d=B'],
  ['deleted_on_main', () => branch.update('a', owner('B')).then(() => remove(main, 'a')), 'b c', 'a=B b c'],
  [
    'deleted_in_branch',
    () =>
      main
        .link('a', 'uses', 'b')
        .then(() => remove(branch, 'a'))
        .then(() => main.update('a', owner('M'))),
    'a=M a>b b c',
    'b c',
  ],
  [
    'both_moved',
    () => branch.link('a', 'contains', 'c').then(() => main.link('b', 'contains', 'c')),
    'a b b>c c',
    'a a>c b c',
  ],
  ['dangling_link', () => remove(branch, 'b').then(() => main.link('a', 'uses', 'b')), 'a a>b b c', 'a c'],
  [
    'cycle',
    () => branch.link('a', 'contains', 'b').then(() => main.link('b', 'contains', 'a')),
    'a b b>a c',
    'a a>b b c',
  ],
];

describe.each(CONFLICTS)('the conflict %s, giving main', (kind, cause, mains, branches) => {
  test.each([
    ['its own when main is taken', () => resolve({ take: 'main' }), {}, mains],
    ["the branch's when that is taken", () => resolve({ take: 'branch' }), {}, branches],
    ["the branch's when forced", async () => {}, { force: true }, branches],
  ])('%s', async (_how, settle, options, expected) => {
    await cause();
    expect(await branch.conflicts()).toMatchObject([{ kind }]);
    await branch.cannot('merge');
    await settle();
    await branch.do('merge', options);
    expect(await stateOfMain()).toBe(expected);
  });
});

describe('settling', () => {
  test('a link to a node that main deleted can only be dropped', async () => {
    await branch.link('a', 'uses', 'b');
    await remove(main, 'b');
    const [{ id, kind }] = await branch.conflicts();
    expect([kind, await branch.links('a')]).toEqual(['dangling_link', []]);
    expect(await branch.cannot('resolve', { conflict: id, take: 'branch' })).toMatch(/cannot stand/);
    await branch.do('merge', { force: true });
    expect(await stateOfMain()).toBe('a c');
  });

  test('a node that no longer fits its type is mended with a value', async () => {
    await branch.add('d', owner('B'));
    await main.client.tool('kb_admin', {
      action: 'save_type',
      id: 'component',
      fields_json: { owner: 'Owner', tier: { type: 'number', required: true } },
    });
    const [{ id, message }] = await branch.conflicts();
    expect(message).toMatch(/requires tier/);
    expect(await branch.cannot('resolve', { conflict: id, value: '{"fields": {"tier": "high"}}' })).toMatch(
      /tier must be a number/,
    );
    await resolve({ value: '{"fields": {"tier": "2"}}' });
    await branch.do('merge');
    expect(await main.content('d')).toEqual({ fields: { tier: 2 } });
  });

  test('a whole node is written with its title, address and markdown, and a pointer with its title', async () => {
    await branch.add('d', owner('B'), { uri: 'https://example.com/d' });
    await main.add('d', owner('M'));
    const [{ id }] = await branch.conflicts();
    const twice = JSON.stringify({ markdown: 'One', document: [markdown('Other')] });
    expect(await branch.cannot('resolve', { conflict: id, value: twice })).toMatch(/not both/);
    await resolve({ value: JSON.stringify({ title: 'Both', uri: null, markdown: '# Why\n\nSo.', ...owner('O') }) });
    const pointer = '/knowledge/nodes/manual/ticket/t';
    await team.admin.rest('PUT', pointer, { title: 'B', branch: branch.branch });
    await team.admin.rest('PUT', pointer, { title: 'M' });
    await resolve({ value: '{"title": "Ours"}' });
    await branch.do('merge');
    expect(await team.admin.rest('GET', '/knowledge/nodes/manual/component/d')).toMatchObject({
      title: 'Both',
      uri: null,
      content: { ...owner('O'), document: [section('Why', 'So.')] },
    });
    expect(await team.admin.rest('GET', pointer)).toMatchObject({ title: 'Ours', content: null });
  });

  test('one conflict of a node at a time, each in its own way', async () => {
    const write = (side: Knowledge, name: string, ...more: object[]) =>
      side.update('a', { ...owner(name), document: [markdown('Intro'), section('Why', name), ...more] });
    await write(main, 'Base', section('How', 'Base'));
    await write(branch, 'Branch');
    await write(main, 'Main', section('How', 'Main'));
    expect((await branch.conflicts()).map(({ part }) => part)).toEqual([
      'field owner',
      'section "Why" > (text)',
      'section "How"',
    ]);
    expect((await resolve({ take: 'branch' })).conflicts).toHaveLength(2);
    await resolve({ value: 'Both, in a way' });
    await resolve({ take: 'main' });
    const settled = {
      ...owner('Branch'),
      document: [markdown('Intro'), section('Why', 'Both, in a way'), section('How', 'Main')],
    };
    expect(await branch.content('a')).toEqual(settled);
    await branch.do('merge');
    expect(await main.content('a')).toEqual(settled);
  });

  test('a section that is taken back returns to its place', async () => {
    const write = (side: Knowledge, titles: string, text = 'Base') =>
      side.update('a', { document: [...titles].map((title) => section(title, title === 'B' ? text : 'Base')) });
    await write(main, 'ABC');
    await write(branch, 'AC');
    await write(main, 'XYABC', 'Main');
    await resolve({ take: 'main' });
    await branch.do('merge');
    expect((await main.content('a')).document.map(({ title }) => title)).toEqual([...'XYABC']);
  });

  test.each([
    [{ take: 'main' }, 'Main'],
    [{ take: 'branch' }, 'Branch'],
    [{ value: 'Mine' }, 'Mine'],
  ])('%j settles one of several sections with the same title', async (choice, text) => {
    const examples = (...texts: string[]) => texts.map((each) => section('Example', each));
    await main.update('a', { document: examples('One', 'Two', 'Three') });
    await branch.update('a', { document: examples('One', 'Branch', 'Three', 'Four') });
    await main.update('a', { document: examples('One', 'Main') });
    expect((await resolve(choice)).conflicts).toEqual([]);
    await branch.do('merge');
    expect((await main.content('a')).document).toEqual(examples('One', text, 'Four'));
  });

  test('a choice does not carry over to a value that the chooser has not seen', async () => {
    await branch.update('a', owner('Branch'));
    await main.update('a', owner('Main'));
    const [seen] = await branch.conflicts();
    await main.update('a', owner('Newer'));
    expect(await branch.cannot('resolve', { conflict: seen.id, take: 'branch' })).toMatch(/has changed since/);
    await resolve({ take: 'branch' });
    await main.update('a', owner('Newest'));
    expect(await branch.conflicts()).toMatchObject([{ base: 'Newer', main: 'Newest', branch: 'Branch' }]);
  });
});
