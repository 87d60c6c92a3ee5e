import { beforeEach, describe, expect, test } from '@jest/globals';
import { keyOf, Knowledge, section } from '../support/knowledge.js';
import { useSharedServer } from '../support/server.js';
import { exported, uploadFolder } from '../support/transfer.js';

const server = useSharedServer();
let main: Knowledge;
let branch: Knowledge;

const report = (action: string, more = {}) => main.client.text('kb_branch', { action, id: branch.branch, ...more });
const changedLines = async () => (await report('compare', { node: keyOf('a') })).match(/^[-+](?![-+]{2}).*/gm);
const latestChange = async () => (await main.client.rest('GET', '/changes')).changes[0].id;
const undo = (id: string) => main.client.rest('POST', '/changes/undo', { id });

beforeEach(async () => {
  main = new Knowledge(await (await server.team()).key());
  branch = await main.open();
});

describe('a review', () => {
  beforeEach(async () => {
    await main.add('a', { fields: { owner: 'Base' }, body: 'Old' });
    await branch.update('a', { fields: { owner: 'Branch' } });
  });

  test("shows what the merge will do, and not main's own edits", async () => {
    await main.add('b');
    await branch.update('b', { body: 'Same' });
    await branch.link('a', 'uses', 'b');
    await main.update('b', { body: 'Same' });
    await main.link('a', 'uses', 'b');
    await main.update('a', { body: 'New' }, { title: 'Renamed' });
    for (const step of [async () => {}, () => branch.do('merge')]) {
      await step();
      expect(await changedLines()).toEqual(['-- owner: Base', '+- owner: Branch']);
      expect(await report('context')).not.toContain('Old');
      expect(await branch.do('diff')).toMatchObject({
        changes: [{ node: keyOf('a'), title: 'Renamed', parts: ['field owner'] }],
        links: [],
      });
    }
  });

  test('shows what a forced merge overwrote, and the undo of the merge brings its conflicts back', async () => {
    for (const id of ['b', 'c']) await main.add(id);
    await branch.link('a', 'contains', 'b');
    await branch.link('a', 'uses', 'c');
    await main.link('b', 'contains', 'a');
    await main.write('delete_node', { id: 'c' });
    await main.update('a', { fields: { owner: 'Main' } });
    const before = await branch.do('diff');
    expect(before.links).toMatchObject([
      { src: keyOf('a'), dst: keyOf('b'), change: 'added' },
      { src: keyOf('b'), dst: keyOf('a'), change: 'removed' },
    ]);
    await branch.do('merge', { force: true });
    expect(await changedLines()).toEqual(['-- owner: Main', '+- owner: Branch']);
    expect(await report('compare', { node: keyOf('a') })).toMatch(/forced, and overwrote .*field owner/);
    expect(await branch.do('diff')).toMatchObject({ changes: [{ overwrites: ['field owner'] }], links: before.links });
    await undo(await latestChange());
    expect(await branch.do('diff')).toEqual(before);
  });
});

describe('when a type changes', () => {
  const saveFields = (fields_json: object) =>
    main.client.tool('kb_admin', { action: 'save_type', id: 'component', fields_json });
  const label = (text: string) =>
    saveFields({ owner: 'Owner', steps: { label: text, type: 'long-text', required: true } });
  const steps = (title: string, text = 'Stop it.') => ({ document: [section(title, text)] });

  test('its nodes follow a new label, on main and in branches, and follow its undo', async () => {
    await label('Steps');
    await main.add('a', steps('Steps'));
    await branch.update('a', steps('Steps', 'Drain it.'));
    const shelved = await main.open();
    await shelved.add('c', steps('Steps'));
    await shelved.do('abandon');
    await label('Procedure');
    const relabelling = await latestChange();
    expect(await shelved.content('c')).toMatchObject(steps('Procedure'));
    for (const side of [main, branch]) await side.update('a', { fields: { owner: 'Ops' } });
    expect(await branch.content('a')).toMatchObject(steps('Procedure', 'Drain it.'));
    expect((await branch.do('diff')).changes).toMatchObject([{ parts: ['section "Procedure" > (text)'] }]);
    await branch.do('merge');
    await main.add('b', steps('Procedure'));

    await undo(relabelling);
    expect([await main.content('a'), await main.content('b'), await shelved.content('c')]).toMatchObject([
      { fields: { owner: 'Ops' }, ...steps('Steps', 'Drain it.') },
      steps('Steps'),
      steps('Steps'),
    ]);
  });

  test('its nodes follow a label that an import changes', async () => {
    await label('Steps');
    await main.add('a', steps('Steps'));
    const files = await exported(main.client, '/exports/knowledge');
    const path = '_types/component.md';
    const upload = await uploadFolder(main.client, { [path]: files[path].replace('Steps', 'Procedure') }, 'Export');
    await main.client.rest('POST', '/imports', { upload });
    expect(await main.content('a')).toMatchObject(steps('Procedure'));
  });

  test('two labels can be swapped, and swapped back by an undo', async () => {
    const labels = (x: string, y: string) =>
      saveFields({ x: { label: x, type: 'long-text' }, y: { label: y, type: 'long-text' } });
    const document = (x: string, y: string) => [section(x, 'Of x'), section(y, 'Of y')];
    await labels('One', 'Two');
    await main.add('a', { document: document('One', 'Two') });
    await labels('Two', 'One');
    expect((await main.content('a')).document).toEqual(document('Two', 'One'));
    await undo(await latestChange());
    expect((await main.content('a')).document).toEqual(document('One', 'Two'));
  });

  test('its nodes keep the values of fields that were removed or retyped, and can be edited', async () => {
    await saveFields({ owner: 'Owner', tier: 'Tier', steps: { label: 'Steps', type: 'long-text' } });
    await main.add('a', { fields: { steps: 'Stop it.', tier: 'gold' } });
    await saveFields({ owner: 'Owner', tier: { type: 'number' } });
    await main.update('a', { body: 'Main' });
    await branch.update('a', { fields: { owner: 'Ops' } });
    await branch.do('merge');
    expect((await main.content('a')).fields).toEqual({ owner: 'Ops', steps: 'Stop it.', tier: 'gold' });
    const content_json = { fields: { steps: 'Other' } };
    expect(await main.refusal('update', { id: 'a', content_json })).toMatch(/has no field "steps"/);
  });
});
