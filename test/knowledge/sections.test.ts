import { beforeEach, describe, expect, test } from '@jest/globals';
import { keyOf, Knowledge, markdown, section } from '../support/knowledge.js';
import { useSharedServer } from '../support/server.js';

const server = useSharedServer();
let main: Knowledge;
let branch: Knowledge;

/** `A:x` is a section titled A that says x. */
const documentOf = (outline: string) => outline.split(' ').map((word) => section(...(word.split(':') as [string])));
const write = (side: Knowledge, outline: string) => side.add('a', { document: documentOf(outline) });
const read = async (side: Knowledge) => (await side.content('a')).document;

beforeEach(async () => {
  main = new Knowledge(await (await server.team()).key());
  branch = await main.open();
});

describe('a section keeps its identity', () => {
  // Each side's writes are separated by commas.
  test.each([
    ['both rename it', 'A:x', 'M:x', 'B:x', 'section "A" > (title)', 'M:x', 'B:x'],
    ['main deletes what the branch renames', 'A:x K:k', 'K:k', 'B:x K:k', 'section "A"', 'K:k', 'B:x K:k'],
    ['namesakes, in steps', 'A:x A:y K:k', 'A:y K:k,A:z K:k', 'A:x K:k', 'section "A" (2)', 'A:z K:k', 'K:k'],
    ['namesakes, at once', 'A:x A:y K:k', 'A:z K:k', 'A:x K:k', 'section "A" (2)', 'A:z K:k', 'K:k'],
    ['it is renamed, rewritten and moved', 'A:x K:k', 'K:k', 'B:x K:k,K:k B:y', 'section "A"', 'K:k', 'K:k B:y'],
    ['both reorder', 'A:x B:y C:z', 'B:y A:x C:z', 'A:x C:z B:y', 'section (order)', 'B:y A:x C:z', 'A:x C:z B:y'],
  ])('so it is a conflict when %s', async (_case, base, mains, branches, part, ifMain, ifBranch) => {
    await write(main, base);
    const other = await main.open();
    for (const side of [branch, other]) for (const step of branches.split(',')) await write(side, step);
    for (const step of mains.split(',')) await write(main, step);
    const conflicts = await branch.conflicts();
    expect(conflicts).toMatchObject([{ kind: 'both_changed', part }]);
    await branch.do('resolve', { conflict: conflicts[0].id, take: 'main' });
    await branch.do('merge');
    expect(await read(main)).toEqual(documentOf(ifMain));
    await other.do('resolve', { conflict: conflicts[0].id, take: 'branch' });
    await other.do('merge');
    expect(await read(main)).toEqual(documentOf(ifBranch));
  });

  test('so a rename and an edit combine, and a disputed title takes a value', async () => {
    await write(main, 'A:x K:k');
    await write(branch, 'B:x L:k');
    await write(main, 'A:y M:k');
    await branch.do('resolve', { conflict: (await branch.conflicts())[0].id, value: 'N' });
    await branch.do('merge');
    expect(await read(main)).toEqual(documentOf('B:y N:k'));
    const { nodes } = await main.client.data('{ nodes { nodes { content } } }');
    expect(nodes.nodes[0].content.document).toEqual(documentOf('B:y N:k'));
    expect((await write(main, 'B:y N:k')).outcome).toBe('unchanged');
  });

  test('in a branch that was stored before sections had ids', async () => {
    await write(main, 'A:x A:y K:k');
    await write(branch, 'A:x L:k');
    const store = (name: string, outline: string) =>
      server.sql(
        `UPDATE kb_nodes SET content = $3 WHERE branch = $2 AND workspace_id = (SELECT workspace_id FROM kb_branches WHERE id = $1)`,
        [branch.branch, name, { fields: {}, document: documentOf(outline) }],
      );
    await store(branch.branch!, 'A:x L:k');
    await store('main', 'A:y K:k');
    await write(main, 'A:y K:new');
    await branch.do('merge');
    expect(await read(main)).toEqual(documentOf('L:new'));
  });
});

test.each([
  ['section', (text: string) => ({ document: [section('Why', text)] })],
  ['body', (body: string) => ({ body })],
])('two branches that change different sentences of one %s combine', async (_case, content) => {
  await main.add('a', content('Tokens last a day. Keys last a year.'));
  const other = await main.open();
  await branch.update('a', content('Tokens last an hour. Keys last a year.'));
  await other.update('a', content('Tokens last a day. Keys last a month.'));
  await branch.do('merge');
  await other.do('merge');
  expect(await main.content('a')).toMatchObject(content('Tokens last an hour. Keys last a month.'));
});

describe('a replaced document', () => {
  const [why, steps, notes] = [section('Why', 'Because'), section('Steps', 'Stop it'), section('Notes', 'None')];
  beforeEach(async () => {
    const fields_json = { why: { label: 'Why', type: 'long-text' }, steps: { label: 'Steps', type: 'long-text' } };
    await main.client.tool('kb_admin', { action: 'save_type', id: 'component', fields_json });
    await main.add('a', { document: [why, steps, notes] });
  });

  test('keeps the sections of declared fields in their places, and names what it removes', async () => {
    const reply = await main.update('a', { document: [section('Why', 'Since')] });
    expect(await read(main)).toEqual([section('Why', 'Since'), steps]);
    expect(reply).toMatchObject({ removed_sections: ['Notes'], notice: expect.stringMatching(/"Notes".*"Steps"/) });
  });

  test('keeps them when a body replaces it', async () => {
    await main.update('a', { body: 'Intro' });
    expect(await main.content('a')).toEqual({ fields: {}, document: [markdown('Intro'), why, steps] });
  });

  test('loses one when its field is set to null, or all the content is replaced', async () => {
    expect((await main.update('a', { fields: { why: null } })).removed_sections).toEqual(['Why']);
    expect((await main.add('a', { document: [section('Other', 'Else')] })).removed_sections).toEqual([
      'Steps',
      'Notes',
    ]);
  });
});

describe('a version from before a deletion', () => {
  test.each(['main', 'a branch', 'a branch that added the node'])('is refused in %s', async (where) => {
    const side = where === 'main' ? main : branch;
    const send = async (method: string, version: number) => {
      const body = { title: 'Late', version, branch: side.branch };
      return (await main.client.request(method, `/knowledge/nodes/${keyOf('a')}`, body)).body.status;
    };
    const { version } = await (where === 'a branch' ? main : side).add('a');
    expect(await send('PUT', 0)).toBe(409);
    await side.write('delete_node', { id: 'a' });
    expect(await send('PUT', version)).toBe(409);
    const again = await side.add('a', { body: 'Another' }, { version: 0 });
    expect([await send('PATCH', version), await send('PUT', version)]).toEqual([409, 409]);
    expect((await side.update('a', { body: 'Current' }, { version: again.version })).outcome).toBe('changed');
  });
});
