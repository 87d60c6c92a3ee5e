import { describe, expect, test } from '@jest/globals';
import { eventually } from './support/eventually.js';
import { keyOf, Knowledge, markdown } from './support/knowledge.js';
import { newMap, nodeOf } from './support/maps.js';
import { useSharedServer } from './support/server.js';

const server = useSharedServer();

async function project() {
  const team = await server.team();
  const { admin } = team;
  const card = (title: string, more = {}) =>
    admin.tool('create_slice', { title, spec: 'Spec', done_when: 'Seen', ...more });
  const link = (from: string, relation: string, to: string) => admin.tool('link_items', { from, relation, to });
  return { team, admin, bot: await team.key({ name: 'Bot' }), card, link, kb: new Knowledge(admin) };
}

const lapse = (claim: string) => server.sql('UPDATE slice_claims SET expires_at = now() WHERE id = $1', [claim]);

describe('links', () => {
  test('each end shows a link, to those who may see the other end', async () => {
    const { team, admin, card, link, kb } = await project();
    const map = await newMap(admin);
    const { ref, id } = await card('Dig');
    await kb.add('pump');
    const block = `block:${map.ids.pond}`;
    await link(ref.toLowerCase(), 'Depends on', 'component/pump');
    await link(block, 'explains', keyOf('pump'));
    await link(ref, 'context', block);
    await link(ref, 'context', block);

    expect(await admin.text('get_slice', { slice: ref })).toContain(
      `## Links\n- depends-on ${keyOf('pump')} "pump"\n- context ${block} "Pond"`,
    );
    expect((await kb.read('get', { id: 'pump' })).links.map(({ item }) => item)).toEqual([ref, block]);
    expect((await nodeOf(map, 'pond')).links).toMatchObject([{ item: keyOf('pump') }, { item: ref, direction: 'in' }]);

    const colleague = await team.member();
    const { slice } = await colleague.data(`{ slice(id: "${id}") { links { item } } }`);
    expect(slice.links).toEqual([{ item: keyOf('pump') }]);
    expect(await colleague.text('get_context', { slice: ref })).not.toContain('Pond');
    expect(await colleague.refusal('link_items', { from: ref, to: block })).toMatch(/not an item that you can reach/);
    const cardsOnly = await team.key({ toolsets: ['cards', 'work'] });
    expect((await cardsOnly.rest('GET', `/links?item=${ref}`)).links).toEqual([]);
    const narrowed = await team.key({ boardId: map.boardId });
    expect(await narrowed.text('get_board', { boardId: map.boardId })).not.toMatch(/Dig|pump/);

    await admin.rest('PUT', '/workspace/card-key', { key: 'NEW' });
    await admin.tool('unlink_items', { from: ref, to: block });
    expect((await admin.rest('GET', `/links?item=${keyOf('pump')}`)).links[0].item).toBe('NEW-1');
    expect(await admin.refusal('unlink_items', { from: ref, to: block })).toMatch(/no link/);
  });

  test('refuses what cannot be a link, naming why', async () => {
    const { admin, card, link, kb } = await project();
    const [a, b, c] = [await card('A'), await card('B'), await card('C')];
    await kb.add('pump');
    await link(a.ref, 'blocks', b.ref);
    await link(b.ref, 'blocks', c.ref);
    const refusal = (from, relation, to) => admin.refusal('link_items', { from, relation, to });
    expect(await refusal(c.ref, 'blocks', a.ref)).toMatch(/cycle/);
    expect(await refusal(a.ref, 'blocks', a.ref)).toMatch(/itself/);
    expect(await refusal(a.ref, 'blocks', keyOf('pump'))).toMatch(/Only a card/);
    expect(await refusal(a.ref, 'blocked by', c.ref)).toMatch(/cycle/);
    expect(await refusal(a.ref, 'context', 'the pump')).toMatch(/`to` "the pump" must be/);
    expect(await refusal(a.ref, 'context', 'block:7')).toMatch(/must be/);
  });

  test('of two blockers that would close a cycle at once, one is refused', async () => {
    const { admin, card } = await project();
    const [a, b] = [await card('A'), await card('B')];
    const block = (from, to) => admin.call('link_items', { from: from.ref, to: to.ref, relation: 'blocks' });
    const outcomes = await Promise.all([block(a, b), block(b, a)]);
    expect(outcomes.filter(({ isError }) => isError)).toHaveLength(1);
  });

  test('promoting makes one card for each block, whose live stage the map shows', async () => {
    const { team, admin } = await project();
    const map = await newMap(admin);
    const heard = await admin.subscribe(`subscription { boardChanged(id: "${map.boardId}") { blockIds } }`);
    const promote = () => admin.tool('promote_block', { block_id: map.ids.garden, children: true });
    const [{ slices }, repeat] = await Promise.all([promote(), promote()]);
    expect(slices.map(({ title, stage }) => [title, stage])).toEqual([
      ['Beds', 'needs_done_when'],
      ['Pond', 'needs_design'],
    ]);
    expect(repeat.slices).toEqual(slices);
    await eventually(() => expect(heard.received).toContainEqual({ boardChanged: { blockIds: [map.ids.pond] } }));
    await heard.close();

    await admin.tool('update_slice', { slice_id: slices[0].id, done_when: 'Planted' });
    expect((await nodeOf(map, 'beds')).links).toMatchObject([{ item: slices[0].ref, stage: 'executing' }]);
    expect(await admin.text('get_board', { boardId: map.boardId, format: 'markdown' })).toContain(
      `${slices[0].ref} "Beds", executing`,
    );
    await admin.tool('apply_map', { boardId: (await newMap(admin)).boardId, document: await map.read() });

    expect(await admin.refusal('promote_block', { block_id: map.ids.pond, children: true })).toMatch(/no children/);
    const guest = await team.member();
    await admin.rest('PUT', `/boards/${map.boardId}/members/${guest.userId}`, { role: 'viewer' });
    expect(await guest.refusal('promote_block', { block_id: map.ids.herbs })).toMatch(/viewer/);
  });
});

describe('claims', () => {
  test('takes the best ready card, and says why when there is none', async () => {
    const { team, admin, bot, card, link } = await project();
    expect(await bot.tool('claim_slice')).toEqual({ slice: null, reason: 'There are no open cards.' });
    const { id: area_id } = await admin.tool('create_area', { name: 'Garden' });
    await card('Undesigned', { spec: '' });
    await card('Theirs', { area_id, assignee: (await team.member()).email });
    const [waits, blocker] = [await card('Waits', { area_id }), await card('Blocker', { area_id })];
    await link(blocker.ref, 'blocks', waits.ref);
    const listed = async (filter) => (await admin.tool('list_slices', filter)).slices;
    expect(await listed({ ready: true })).toMatchObject([{ ref: blocker.ref }]);
    expect(await listed({ stage: 'needs_design' })).toMatchObject([{ title: 'Undesigned' }]);
    expect((await bot.tool('claim_slice', { slice: waits.ref })).reason).toContain(`blocked by ${blocker.ref}`);

    const claims = await Promise.all(Array.from({ length: 20 }, () => bot.tool('claim_slice')));
    const [won, ...others] = claims.filter(({ slice }) => slice);
    expect([won.slice.ref, others]).toEqual([blocker.ref, []]);
    expect((await bot.tool('claim_slice')).reason).toContain(
      'Nothing is ready among the 4 open cards: 1 assigned to someone else, 1 blocked, 1 held, 1 without a spec.',
    );
    expect((await listed({ area_id, ready: false })).slice(1)).toMatchObject([
      { blocked_by: [blocker.ref] },
      { held_by: { agent: 'Bot', until: won.expires_at } },
    ]);

    await bot.tool('update_slice', { slice_id: blocker.id, status: 'dropped', claim: won.claim });
    await bot.tool('release_slice', { claim: won.claim });
    const { claimSlice } = await bot.data('mutation { claimSlice { slice { ref blockedBy holder { agent } } } }');
    expect(claimSlice.slice).toEqual({ ref: waits.ref, blockedBy: [], holder: { agent: 'Bot' } });
  });

  test('a held card takes an assistant’s writes only with the claim, and never with a lapsed one', async () => {
    const { admin, bot, card } = await project();
    const { id: slice_id, ref } = await card('Dig', { external_key: 'dig' });
    const other = await card('Other');
    const { claim, expires_at } = await bot.tool('claim_slice', { slice: ref, lease_seconds: 60 });
    const writes: [string, object][] = [
      ['update_slice', { slice_id, title: 'Mine' }],
      ['record_verification', { slice_id, evidence: 'Dug' }],
      ['append_decision', { slice_id, body: 'By hand' }],
      ['create_slice', { title: 'Again', external_key: 'dig' }],
    ];
    for (const [tool, input] of writes) expect(await bot.refusal(tool, input)).toMatch(/held by "Bot"/);
    await bot.tool('add_note', { slice: ref, body: 'Passing by' });
    await admin.tool('update_slice', { slice_id, tags: ['person'] });
    expect(await bot.refusal('update_slice', { slice_id: other.id, title: 'X', claim })).toMatch(/another card/);
    expect((await bot.tool('update_slice', { slice_id, title: 'Dig deep', claim })).held_by.until > expires_at).toBe(
      true,
    );
    expect((await bot.tool('claim_slice', { claim, lease_seconds: 600 })).claim).toBe(claim);

    await lapse(claim);
    expect(await bot.refusal('claim_slice', { claim })).toMatch(/lapsed/);
    const next = await bot.tool('claim_slice');
    expect(next.slice.ref).toBe(ref);
    for (const [tool, input] of writes) expect(await bot.refusal(tool, { ...input, claim })).toMatch(/lapsed/);
    expect(await bot.refusal('release_slice', { claim })).toMatch(/lapsed/);

    expect((await bot.request('DELETE', `/slices/${ref}/claim`)).status).toBe(403);
    expect((await admin.rest('DELETE', `/slices/${ref}/claim`)).holder).toBeNull();
    expect(await bot.refusal('update_slice', { slice_id, title: 'Late', claim: next.claim })).toMatch(/lapsed/);
  });
});

describe('context', () => {
  test('has the card and what it links to, in order, with knowledge as its branch has it', async () => {
    const { admin, bot, card, link, kb } = await project();
    const map = await newMap(admin);
    const [{ id: slice_id, ref }] = (await admin.tool('promote_block', { block_id: map.ids.beds })).slices;
    await admin.tool('update_slice', { slice_id, constraints: 'No peat\n## Spec', done_when: 'Planted' });
    await admin.tool('append_decision', { slice_id, body: 'Oak, not pine' });
    await card('Flower beds for the front');
    await kb.add('soil', { document: [markdown('Clay')] });
    await link(ref, 'context', keyOf('soil'));
    const branch = await kb.open({ work_item: `cards/slice/${ref}` });
    await branch.update('soil', { document: [markdown('Loam')] });
    expect(await bot.tool('claim_slice', { slice: ref })).toMatchObject({
      branch: branch.branch,
      advice: expect.stringContaining('Write'),
    });
    await link((await card('Buy oak')).ref, 'blocks', ref);

    const context = await bot.text('get_context', { slice: ref });
    expect(context.match(/^## .*/gm)).toEqual(
      ['Constraints', 'Done when', 'Spec', 'Decisions', 'Blockers', 'From the map', 'Knowledge', 'Related'].map(
        (name) => `## ${name}`,
      ),
    );
    for (const text of [branch.branch, 'Oak, not pine', 'Buy oak', 'Under: Garden', 'Herbs', 'Loam', 'Flower beds']) {
      expect(context).toContain(text);
    }
    expect(context).not.toContain('Clay');
  });

  test('keeps to its budget, and names what it left out', async () => {
    const { admin, card, link, kb } = await project();
    const { ref } = await card('Dig', { spec: 'Deep. '.repeat(9000), constraints: 'Mind the cable' });
    await kb.add('soil', { document: [markdown('Clay. '.repeat(9000))] });
    await link(ref, 'context', keyOf('soil'));
    for (const max_tokens of [100, 500, undefined]) {
      const context = await admin.text('get_context', { slice: ref, max_tokens });
      expect(context.length).toBeLessThanOrEqual(4 * (max_tokens ?? 4000));
      expect(context).toMatch(
        /Mind the cable[^]*Seen[^]*## Left out\n- Spec: get_slice .*\n- manual\/component\/soil: kb_read/,
      );
    }
  });
});
