import { describe, expect, test } from '@jest/globals';
import type { TypeRules } from '../content/fit.js';
import { describeLink, type StoredLink, type StoredNode } from '../graph/rows.js';
import type { Before, Cause, Wanted } from './change.js';
import { Transition } from './transition.js';

const TYPES: TypeRules[] = [
  { id: 'api', fields: [{ name: 'url', label: 'URL', type: 'url', required: true }], states: [] },
  { id: 'task', fields: [], states: ['planned', 'doing', 'done'].map((id) => ({ id, label: id })) },
];

const name = (id: string, kind = 'note') => ({ source: 'manual', kind, id });
const key = (id: string, kind = 'note') => `manual/${kind}/${id}`;
const snapshot = (title: string) => ({ title, uri: null, content: null });

function node(id: string, more: Partial<StoredNode> = {}): StoredNode {
  const row = { branch: 'main', details: {}, state: null, version: 3, deleted: false, base: null };
  return { ...name(id), ...snapshot(id), ...row, key: key(id, more.kind), ...more };
}

/** `a>b` says that a contains b. */
function link(pair: string, more: Partial<StoredLink> = {}): StoredLink {
  const [src, dst] = pair.split('>').map((id) => key(id));
  return { branch: 'main', src, relation: 'contains', dst, details: {}, deleted: false, baseSrc: null, ...more };
}

function change(kind: Cause['kind'], before: Partial<Before>, wanted: Wanted) {
  const types = new Map(TYPES.map((type) => [type.id, type]));
  const nodes = ['a', 'b', 'c'].map((id) => node(id));
  const result = new Transition({ branch: 'main', types, nodes, links: [], ...before }, wanted, { kind });
  const { savedNodes, droppedNodes, savedLinks, droppedLinks } = result.writes;
  const pairs = (links: Map<string, Parameters<typeof describeLink>[0]>) =>
    [...links.values()].map((each) => describeLink(each).replaceAll('manual/note/', '').replace(' contains ', '>'));
  return {
    saved: [...savedNodes.values()],
    dropped: [...droppedNodes],
    links: [...savedLinks.values()],
    linked: pairs(savedLinks),
    unlinked: pairs(droppedLinks),
    broken: result.violations.map(({ rule }) => rule),
    events: result.events.map(({ type }) => type),
    refusal: result.refusal?.message,
  };
}

describe('nodes', () => {
  test('an edit keeps what it leaves out, and counts a version', () => {
    const before = { nodes: [node('a', { uri: 'here', details: { old: 1 } })] };
    expect(change('edit', before, { nodes: [{ ...name('a'), title: 'A', details: { new: 2 } }] })).toMatchObject({
      saved: [{ title: 'A', uri: 'here', version: 4, details: { old: 1, new: 2 } }],
      events: ['node.saved'],
    });
  });

  test('an edit that changes nothing writes nothing', () => {
    expect(change('edit', {}, { nodes: [{ ...name('a'), title: 'a' }] })).toMatchObject({ saved: [], events: [] });
  });

  test('only content that is written must fit', () => {
    const before = { nodes: [node('x', { kind: 'api', content: { fields: {} } })] };
    expect(change('edit', before, { nodes: [{ ...name('x', 'api'), title: 'X' }] }).broken).toEqual([]);
    expect(change('undo', before, { nodes: [{ ...before.nodes[0], title: 'X' }] }).broken).toEqual([]);
    const wanted = { nodes: [{ ...name('x', 'api'), content: { fields: {}, body: 'Text' } }] };
    expect(change('edit', before, wanted).refusal).toBe("Node type 'api' requires url.");
    expect(change('undo', before, wanted).broken).toEqual(['unfit']);
    expect(change('merge', before, wanted)).toMatchObject({ broken: ['unfit'], refusal: undefined, saved: [{}] });
  });
});

describe('work', () => {
  const before = { nodes: [node('t', { kind: 'task', state: 'planned' })] };
  const to = (state?: string) => ({ nodes: [{ ...name('t', 'task'), state }] });

  test('starts in the first state, and only on main', () => {
    expect(change('edit', {}, to()).saved).toMatchObject([{ state: 'planned', version: 1 }]);
    expect(change('edit', { branch: 'side' }, to()).refusal).toMatch(/not branched/);
  });

  test('an edit moves it one known state, and a flow any number', () => {
    expect(change('edit', before, to('doing')).events).toEqual(['node.moved']);
    expect(change('edit', before, to('done')).refusal).toMatch(/is planned, and can go to doing\./);
    expect(change('flow', before, to('done'))).toMatchObject({ refusal: undefined, events: ['node.moved'] });
    expect(change('flow', before, to('lost')).refusal).toMatch(/states are: planned, doing, done\./);
  });
});

describe('links', () => {
  const chain = { links: [link('a>b'), link('b>c')] };

  test('need two ends that exist', () => {
    expect(change('edit', {}, { links: [link('a>a')] }).refusal).toMatch(/itself/);
    expect(change('merge', {}, { links: [link('a>z')] })).toMatchObject({ broken: ['missing_end'], linked: [] });
    expect(change('undo', { branch: 'side' }, { links: [link('a>z')] })).toMatchObject({ broken: [], linked: ['a>z'] });
  });

  test('go with a deleted node, which an undo may not cause', () => {
    const wanted = { deletedNodes: [key('b')] };
    expect(change('edit', chain, wanted)).toMatchObject({ unlinked: ['a>b', 'b>c'], events: ['node.deleted'] });
    expect(change('undo', chain, wanted).refusal).toBeDefined();
    expect(change('undo', chain, { ...wanted, deletedLinks: chain.links }).broken).toEqual([]);
  });

  test('a second parent moves the node, except in an import', () => {
    expect(change('edit', chain, { links: [link('a>c')] })).toMatchObject({ broken: [], linked: ['a>c'] });
    expect(change('import', chain, { links: [link('a>c')] })).toMatchObject({ broken: ['second_parent'], linked: [] });
  });

  test('a cycle refuses an edit, loses an import its link, and loses main its link in a merge', () => {
    const wanted = { links: [link('c>a')] };
    expect(change('edit', chain, wanted).refusal).toMatch(/note\/a already contains manual\/note\/c/);
    expect(change('import', chain, wanted)).toMatchObject({ broken: ['cycle'], linked: [], unlinked: [] });
    expect(change('merge', chain, wanted)).toMatchObject({ broken: ['cycle'], linked: ['c>a'], unlinked: ['b>c'] });
  });

  test('a tree may pass through a cycle within one change', () => {
    expect(change('merge', { links: [link('a>b')] }, { links: [link('b>a'), link('c>b')] }).broken).toEqual([]);
  });

  test("an undo that uncovers main's link may close a cycle", () => {
    const own = [link('c>b', { branch: 'side' }), link('b>a', { branch: 'side' })];
    const before = { branch: 'side', links: [link('a>b'), ...own] };
    expect(change('undo', before, { deletedLinks: [own[0]] }).broken).toEqual(['cycle']);
  });
});

describe('in a branch', () => {
  const retitle = (title: string) => ({ nodes: [{ ...name('a'), title }] });
  const edited = {
    branch: 'side',
    nodes: [node('a'), node('a', { branch: 'side', base: snapshot('old'), title: 'A' })],
  };

  test('the base is what main had at the first edit', () => {
    expect(change('edit', { branch: 'side' }, retitle('A')).saved).toMatchObject([
      { branch: 'side', base: snapshot('a') },
    ]);
    expect(change('edit', edited, retitle('B')).saved).toMatchObject([{ base: snapshot('old') }]);
  });

  test('a node that agrees with main again has no row', () => {
    expect(change('edit', edited, retitle('a'))).toMatchObject({ saved: [], dropped: [key('a')] });
  });

  test("a deletion leaves tombstones for main's node and links", () => {
    expect(change('edit', { branch: 'side', links: [link('a>b')] }, { deletedNodes: [key('a')] })).toMatchObject({
      saved: [{ branch: 'side', deleted: true, version: 3 }],
      links: [{ branch: 'side', deleted: true }],
    });
  });

  test("a move remembers main's parent, and unlinking then hides that too", () => {
    const { links } = change('edit', { branch: 'side', links: [link('a>b')] }, { links: [link('c>b')] });
    expect(links).toMatchObject([{ src: key('c'), baseSrc: key('a') }]);
    const moved = { branch: 'side', links: [link('a>b'), ...links] };
    expect(change('edit', moved, { deletedLinks: links }).links).toMatchObject([{ src: key('a'), deleted: true }]);
  });

  test('a new base alone is no new version', () => {
    const { saved } = change('resolution', edited, { nodes: [{ ...name('a'), base: snapshot('a') }] });
    expect(saved).toMatchObject([{ title: 'A', base: snapshot('a'), version: 3 }]);
  });
});
