import { describe, expect, test } from '@jest/globals';
import { MAX_NESTING } from '../../src/modules/slices/parts/parts.dto.js';
import { countsOf, exported, importText } from '../support/transfer.js';
import { useCards } from './support.js';

const { world, create, card, edit, link, unlink, latestChange, undo } = useCards();

const cannotUndo = (id: string) => world.admin.refusal('undo_change', { id });
const cannotBlock = (from: string, to: string) => world.admin.refusal('link_items', { from, to, relation: 'blocks' });
const cannotHang = (slice: string, parent: string) => world.admin.refusal('update_slice', { slice, parent });
const ready = async () => (await world.admin.rest('GET', '/slices?ready=true')).slices.map(({ ref }) => ref);

describe('a parent', () => {
  test('shows its parts and their progress on every transport', async () => {
    const { admin } = world;
    const epic = await create('Epic');
    const [first, second] = [await create('One', { parent: epic }), await create('Two', { status: 'dropped' })];
    expect(await admin.tool('update_slice', { slice: second, parent: epic.toLowerCase() })).toMatchObject({
      parent: epic,
    });
    const progress = { total: 2, open: 1, shipped: 0, dropped: 1 };

    expect(await card(epic)).toMatchObject({ progress, parts: [{ ref: first, parentRef: epic }, { ref: second }] });
    const text = await admin.text('get_slice', { slice: epic });
    expect(text).toContain('Parts: 0 of 2 shipped, 1 dropped');
    expect(text).toContain(`## Parts\n- ${first} "One", executing\n- ${second} "Two", dropped`);
    expect(await admin.text('get_slice', { slice: first, with_activity: true })).toMatch(
      /Part of: TEAM-1.*Made part of/s,
    );
    expect(await admin.tool('list_slices', { parent: epic })).toMatchObject({ total: 2 });
    const query = `{ slice(id: "${first}") { progress { total } parent { ref progress { open } parts { ref } } } }`;
    expect((await admin.data(query)).slice).toEqual({
      progress: null,
      parent: { ref: epic, progress: { open: 1 }, parts: [{ ref: first }, { ref: second }] },
    });

    await admin.tool('update_slice', { slice: first, parent: '' });
    await edit(second, { parent: null });
    expect(await card(epic)).toMatchObject({ progress: null, parts: [] });
  });

  test('passes its blockers down to every level, and waits for its own parts', async () => {
    const blocker = await create('Blocker');
    const epic = await create('Epic', { blockedBy: [blocker] });
    const story = await create('Story', { parent: epic, blockedBy: [blocker] });
    const task = await create('Task', { parent: story });
    expect([(await card(task)).blockedBy, await ready()]).toEqual([[blocker], [blocker]]);
    expect((await world.admin.tool('claim_slice', { slice: task })).reason).toContain(`blocked by ${blocker}`);
    expect(await world.admin.text('get_context', { slice: story })).toMatch(/part of TEAM-2.*## Parts\n+- TEAM-4/s);
    expect(await world.admin.text('get_context', { slice: task })).toContain(`- blocked by ${blocker}`);
    await edit(blocker, { status: 'dropped' });
    expect(await ready()).toEqual([task]);
    await edit(task, { status: 'dropped' });
    expect(await ready()).toEqual([story]);
  });

  test('is a card of this workspace, and not too far down', async () => {
    const { id: foreign } = await (await world.server.team()).admin.rest('POST', '/slices', { title: 'Theirs' });
    let lowest = await create('Top');
    expect(await cannotHang(lowest, foreign)).toMatch(/`parent` .* is not a card/);
    expect(await cannotHang(lowest, lowest)).toMatch(/its own `parent`/);
    for (let level = 0; level < MAX_NESTING; level++) lowest = await create(`Level ${level}`, { parent: lowest });
    expect(await world.admin.refusal('create_slice', { title: 'Deeper', parent: lowest })).toMatch(/20 deep/);
    expect(await cannotHang('TEAM-1', await create('Above'))).toMatch(/20 deep/);
  });
});

describe('a cycle through parts and blockers is refused', () => {
  test('in an edit, a link and a new card', async () => {
    const [epic, other] = [await create('Epic'), await create('Other')];
    const [part, sibling] = [await create('Part', { parent: epic }), await create('Sibling', { parent: epic })];
    await link(part, 'blocks', sibling);
    await link(epic, 'blocks', other);
    for (const refusal of [
      await cannotHang(epic, part),
      await cannotHang(other, part),
      await cannotBlock(epic, part),
      await cannotBlock(part, epic),
      await cannotBlock(other, part),
      await world.admin.refusal('create_slice', { title: 'New', parent: epic, blocked_by: [other] }),
    ])
      expect(refusal).toMatch(/would close a cycle/);
    expect((await card(epic)).progress.total).toBe(2);
  });

  test('when its two halves are sent at once', async () => {
    const { admin } = world;
    for (let round = 0; round < 4; round++) {
      const [a, b] = [await create('A'), await create('B')];
      const replies = await Promise.all([
        admin.request('PATCH', `/slices/${a}`, { parent: b }),
        admin.request('PATCH', `/slices/${b}`, { parent: a }),
        admin.request('POST', '/links', { from: a, relation: 'blocks', to: b }),
      ]);
      expect(replies.map(({ status }) => (status < 300 ? 'done' : status)).toSorted()).toEqual([422, 422, 'done']);
    }
  });

  test('in the undo of a move or of an unlinking', async () => {
    const epic = await create('Epic');
    const part = await create('Part', { parent: epic });
    await edit(part, { parent: null });
    const freeing = await latestChange();
    await link(part, 'blocks', epic);
    expect(await cannotUndo(freeing)).toMatch(/would close a cycle/);
    await unlink(part, epic);
    const unlinking = await latestChange();
    await undo(freeing);
    expect(await cannotUndo(unlinking)).toMatch(/would close a cycle/);
    const skipped = await world.admin.rest('POST', '/changes/undo', { id: unlinking, skipConflicts: true });
    expect(skipped).toMatchObject({ undone: 0, stayCount: 1 });
    expect(await card(part)).toMatchObject({ parentRef: epic, links: [] });
  });
});

test('no undo leaves a part without its parent', async () => {
  const epic = await create('Epic');
  const creation = await latestChange();
  const part = await create('Part', { parent: epic });
  expect(await cannotUndo(creation)).toMatch(/"Epic".* has been given parts/);
  await edit(part, { parent: null });
  const freeing = await latestChange();
  await undo(creation);
  expect(await cannotUndo(freeing)).toMatch(/"Part".* part of a card that was deleted/);
});

describe('an import of our own export', () => {
  const exportAs = async (format: string) =>
    Object.values(await exported(world.admin, `/exports/cards?format=${format}`))[0];
  const parentsIn = async (client) => (await client.rest('GET', '/slices')).slices.map(({ parentRef }) => parentRef);
  const file = (...cards: object[]) =>
    JSON.stringify(
      cards.map((one, index) => ({
        origin: 'throughline:far',
        ref: `FAR-${index + 1}`,
        title: `Card ${index}`,
        ...one,
      })),
    );
  const load = (content: string, options = {}) => importText(world.admin, 'cards.json', content, options);

  test.each(['json', 'csv'])('keeps parents in %s, also through its undo', async (format) => {
    await edit(await create('Part'), { parent: await create('Epic') });
    const content = await exportAs(format);
    expect(countsOf(await importText(world.admin, `cards.${format}`, content)).parent).toEqual({ unchanged: 1 });

    const { admin: other } = await world.server.team();
    const { change } = await importText(other, `cards.${format}`, content);
    expect(await other.rest('GET', '/slices/TEAM-1')).toMatchObject({
      parentRef: 'TEAM-2',
      version: 1,
      constraints: '',
    });
    const { id } = await other.rest('POST', '/changes/undo', { id: change });
    expect(await parentsIn(other)).toEqual([]);
    await other.rest('POST', '/changes/undo', { id });
    expect(await parentsIn(other)).toEqual(['TEAM-2', null]);
  });

  test("follows the file's parents, unless they were edited here", async () => {
    await load(file({}, {}, { parent: 'FAR-1' }, { parent: 'FAR-1' }, { parent: 'FAR-1' }));
    await edit('TEAM-4', { parent: null });
    const { remarks, change } = await load(file({}, {}, { parent: 'FAR-2' }, { parent: 'FAR-2' }, { parent: null }));
    expect(remarks).toMatchObject([{ text: 'TEAM-4 keeps its parent, as edited here.' }]);
    expect(await parentsIn(world.admin)).toEqual([null, null, 'TEAM-2', null, null]);
    await undo(change);
    expect(await parentsIn(world.admin)).toEqual([null, null, 'TEAM-1', null, 'TEAM-1']);
  });

  test('leaves out what would close a cycle, as its preview says', async () => {
    const content = file({ blockedBy: ['FAR-2'] }, { parent: 'FAR-1' }, { parent: 'FAR-3' }, { parent: 'FAR-9' });
    const [preview, report] = [await load(content, { dryRun: true }), await load(content)];
    expect(countsOf(report)).toMatchObject({ parent: { created: 1, skipped: 2 }, link: { skipped: 1 } });
    expect(preview.remarks).toEqual(report.remarks);
    expect(await parentsIn(world.admin)).toEqual([null, 'TEAM-1', null, null]);
    expect((await card('TEAM-1')).blockedBy).toEqual([]);
  });

  test('that is undone drops a part that has a note, and brings it back under its parent', async () => {
    const content = file({ status: 'open' }, { status: 'open', parent: 'FAR-1' });
    const { change } = await load(content);
    await world.admin.tool('add_note', { slice: 'TEAM-2', body: 'Mine' });
    await undo(change);
    expect(await card('TEAM-2')).toMatchObject({ status: 'dropped', parentRef: null });
    await load(content);
    expect(await card('TEAM-2')).toMatchObject({ status: 'open', parentRef: 'TEAM-3' });
  });
});
