import { describe, expect, test } from '@jest/globals';
import { Collision } from '../../history/index.js';
import { withSize, type BlockRow } from '../blocks/block-row.js';
import { MapFragment, type NewNode } from '../documents/apply.dto.js';
import { FragmentPlan } from '../documents/fragment-plan.js';
import type { EdgeEntity } from '../edges/edge.entity.js';
import { newLink } from '../edges/new-link.js';
import { MAX_BLOCKS, MAX_DEPTH, MAX_LINKS } from '../limits.js';
import { toTree } from '../structure/block-tree.js';
import { undoCause } from '../undo/undo-cause.js';
import { EDIT } from './edit-cause.js';
import { transition } from './transition.js';
import { needsOf, wanting, type LinkChange, type MapBefore, type Wanted } from './wanted.js';

const UNDO = undoCause(undefined, []);
const BOARD = { id: 'map', name: 'Map', shape: 'right', keepsArranged: true } as const;
const FREE = { board: { ...BOARD, keepsArranged: false } };

const solid = (source: string, target: string): EdgeEntity => ({
  ...newLink('map', source, target),
  id: source + target,
});
const dashed = (source: string, target: string): EdgeEntity => ({ ...solid(source, target), kind: 'goal' });
const adding = (to: EdgeEntity, mode?: LinkChange['mode']): Partial<Wanted> => ({ links: [{ from: null, to, mode }] });
const rowOf = (id: string): BlockRow => withSize({ id, title: 'Block', content: '', rank: 1 }) as BlockRow;

/** The blocks stand in a column, in the order given. */
function mapOf(ids: string[], links: EdgeEntity[], more: Partial<MapBefore> = {}): MapBefore {
  const parents = new Map(links.filter(({ kind }) => kind === 'default').map((link) => [link.target, link.source]));
  const { width, height } = rowOf('');
  const blocks = ids.map((id, n) => ({
    id,
    parentId: parents.get(id) ?? null,
    rank: n + 1,
    x: 0,
    y: n * 100,
    width,
    height,
  }));
  const tree = toTree(blocks);
  return { board: BOARD, seat: null, reaches: () => true, tree, links, linkCount: links.length, ...more };
}

/** `a` has the children `b` and `d`, `c` hangs under `b`, and `e` stands alone. */
const family = (more?: Partial<MapBefore>): MapBefore =>
  mapOf([...'abcde'], [solid('a', 'b'), solid('b', 'c'), solid('a', 'd'), dashed('c', 'd')], more);

const edit = (parts: Partial<Wanted>, before = family()) => transition(before, wanting(parts), EDIT);
const undo = (parts: Partial<Wanted>, before = family()) => transition(before, wanting(parts), UNDO);

function apply(document: Partial<MapFragment>, before = family()) {
  const map = { id: 'map', offset: { dx: 10, dy: 0 }, has: (id: string) => before.tree.has(id) };
  const plan = new FragmentPlan({ ...new MapFragment(), ...document }, map);
  return transition(before, wanting({ addedBlocks: plan.addedBlocks, links: plan.links }), plan);
}

function collisionsOf(parts: Partial<Wanted>): string[] {
  try {
    undo(parts);
    return [];
  } catch (error) {
    if (!(error instanceof Collision)) throw error;
    return error.obstacles.map(({ items, problem }) => `${items[0]} ${problem}`);
  }
}

describe('the rules of links', () => {
  test('a second parent is dashed in an edit or a document, and collides in an undo', () => {
    for (const outcome of [
      edit(adding(solid('e', 'c'), 'orDashed')),
      apply({ edges: [{ source: 'e', target: 'c' }] }),
    ]) {
      expect(outcome.rows.links.added).toMatchObject([{ kind: 'goal' }]);
      expect([...outcome.dashed.values()]).toEqual(['its target already has a parent']);
    }
    expect(collisionsOf(adding(solid('e', 'c')))).toEqual(['block:c has been given another parent since']);
  });

  test('each cause words a cycle in its own way', () => {
    expect(() => edit(adding(solid('c', 'b'), 'rehang'))).toThrow(/`patch.parentId` is this block or hangs under it/);
    expect(() => apply({ nodes: [{ ref: 'n', title: 'N', parent: 'n' }] })).toThrow(
      /nodes\[0\].parent` "n" closes a cycle/,
    );
    expect(collisionsOf(adding(solid('c', 'a')))).toEqual([...'abcd'].map((id) => `block:${id} would hang in a cycle`));
  });

  test('two blocks share one link, either way round', () => {
    expect(() => edit(adding(dashed('d', 'c')))).toThrow(/already joined by the link cd/);
    expect(() => apply({ edges: [{ source: 'd', target: 'c' }] })).toThrow(/as the link cd already does/);
    expect(collisionsOf(adding(dashed('d', 'c')))).toEqual([
      expect.stringMatching(/^block:c would take a name or a place/),
    ]);
  });

  test('both ends must be on the map and in reach', () => {
    expect(() => edit(adding(dashed('a', 'e')), family({ reaches: (id) => id !== 'e' }))).toThrow(
      /`targetId` e is not/,
    );
    expect(collisionsOf(adding(dashed('a', 'z')))).toEqual([expect.stringMatching(/^block:z was deleted since/)]);
  });

  test('re-hanging replaces the old link, turns a dashed one solid, and puts the block last', () => {
    const { links, ranks } = edit(adding(solid('d', 'c'), 'rehang')).rows;
    expect(links).toMatchObject({ added: [], removed: [{ id: 'bc' }] });
    expect(links.edited).toEqual([{ id: 'cd', source: 'd', target: 'c', kind: 'default' }]);
    expect(ranks).toEqual([{ id: 'c', rank: 6 }]);
  });

  test('a link gives up its child before another edited link takes it', () => {
    const links = [
      { from: dashed('c', 'd'), to: solid('c', 'd') },
      { from: solid('a', 'd'), to: dashed('a', 'd') },
    ];
    expect(undo({ links }).rows.links.released).toEqual([{ id: 'ad', kind: 'goal' }]);
  });

  test('a deleted block takes its links with it, but an undo leaves no later link behind', () => {
    expect(edit({ removedBlocks: ['b'] }).tree.get('c')!.parentId).toBeNull();
    expect(collisionsOf({ removedBlocks: ['b'] })).toEqual(['block:b has links that were added since']);
  });

  test('a link that stays as it was writes nothing and has no event', () => {
    const { rows, events } = edit({ links: [{ from: dashed('c', 'd'), to: solid('c', 'd'), mode: 'orDashed' }] });
    expect([rows.links.edited, rows.layout.moved, events]).toEqual([[], [], []]);
  });
});

describe('limits', () => {
  const numbers = (length: number): string[] => Array.from({ length }, (_, n) => `${n}`);

  test('depth', () => {
    const ids = numbers(MAX_DEPTH);
    const chain = mapOf(
      [...ids, 'e'],
      ids.slice(1).map((id, n) => solid(`${n}`, id)),
    );
    for (const change of [edit, undo])
      expect(() => change(adding(solid(ids.at(-1)!, 'e')), chain)).toThrow(/201 levels/);
  });

  test('blocks', () => {
    const full = mapOf(numbers(MAX_BLOCKS), []);
    expect(() => apply({ nodes: [{ ref: 'n', title: 'N' }] }, full)).toThrow(/Continue on a sub-map/);
    expect(() => undo({ addedBlocks: [rowOf('n')] }, full)).toThrow(/Delete some, then undo/);
  });

  test('links, also where re-hanging a top-level block would add one', () => {
    const full = family({ linkCount: MAX_LINKS });
    expect(() => edit(adding(solid('a', 'e'), 'rehang'), full)).toThrow(/60,000 links at most/);
    expect(edit(adding(solid('e', 'c'), 'rehang'), full).rows.links.added).toHaveLength(1);
  });
});

describe('blocks and their frames', () => {
  const patched = (fields: Partial<BlockRow>): Partial<Wanted> => ({
    editedBlocks: [{ from: rowOf('a'), to: withSize({ ...rowOf('a'), ...fields }) }],
  });

  test('an edit that keeps the size needs nothing else of the map, and moves nothing', () => {
    const wanted = patched({ content: 'Deep' });
    expect(needsOf(BOARD, wanting(wanted), EDIT)).toEqual({
      wholeTree: false,
      linkCount: false,
      linksAt: [],
      linksAmong: [],
    });
    const { rows, rearranged, events } = edit(wanted);
    expect([rows.blocks.edited, rows.layout.moved, rearranged]).toEqual([[{ id: 'a', content: 'Deep' }], [], false]);
    expect(events).toMatchObject([{ type: 'block.updated', data: { boardId: 'map', blockIds: ['a'] } }]);
  });

  test('a new size rearranges only a map that keeps itself arranged', () => {
    expect(edit(patched({ chosenWidth: 300.4 })).rearranged).toBe(true);
    const { blocks, layout } = edit(patched({ chosenWidth: 300.4 }), family(FREE)).rows;
    expect(blocks.edited).toEqual([{ id: 'a', chosenWidth: 300 }]);
    expect(layout.moved).toMatchObject([{ id: 'a', x: 0, y: 0, width: 300 }]);
  });

  test('a width of zero gives a new block the size that an edit gives it', () => {
    const node: NewNode = { ref: 'n', title: 'A longer title', width: 0 };
    const { width, height } = withSize({ title: node.title, chosenWidth: 0 });
    expect(apply({ nodes: [node] }).rows.layout.added).toMatchObject([{ width, height }]);
  });

  test('a block placed past its sibling swaps ranks with it, unless it is the seat', () => {
    const placed = [{ id: 'b', x: 0, y: 900 }];
    expect(edit({ placed }).rows.order).toEqual([
      { id: 'd', rank: 2 },
      { id: 'b', rank: 4 },
    ]);
    expect(edit({ placed }, family({ seat: 'b' })).rows.order).toEqual([]);
  });

  test("a document's positions count only on a map that does not arrange itself", () => {
    const nodes = [{ ref: 'n', title: 'N', positionX: 5, positionY: 7777 }];
    expect(apply({ nodes }, family(FREE)).rows.layout).toMatchObject({ added: [{ x: 15, y: 7777 }], moved: [] });
    expect(apply({ nodes }).rows.layout.added).not.toMatchObject([{ y: 7777 }]);
  });

  test('a block comes back with its rank and frame, at a new version', () => {
    const block = { ...rowOf('n'), former: { rank: 3, version: 4, createdAt: 'then' } };
    const frame = { id: 'n', x: 5, y: 7, width: block.width, height: block.height };
    const { rows } = undo({ addedBlocks: [block], frames: [frame] }, family(FREE));
    expect(rows.blocks.added).toMatchObject([{ rank: 3, version: 5, createdAt: 'then' }]);
    expect([rows.frames.added, rows.layout]).toEqual([[frame], { added: [], moved: [] }]);
  });
});
