import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { areWithin, boundsOf, centreOf } from './frame.js';
import { arrange, placeAmong, readingOrder, SHAPES, type Frame, type LayoutNode, type MapShape } from './index.js';

const RUNS = { seed: 7, numRuns: process.env.SWEEP_DEPTH === 'whole' ? 150 : 25 };
const VISIBLE_GAP = 10;

const side = (usual: number): fc.Arbitrary<number> =>
  fc.oneof({ weight: 9, arbitrary: fc.integer({ min: 20, max: usual }) }, fc.integer({ min: 20, max: 1600 }));

/** Each node hangs under an earlier one or none, and `rank` then shuffles them. `reach` makes trees deep or bushy. */
const forests: fc.Arbitrary<LayoutNode[]> = fc
  .record({
    blocks: fc.array(fc.record({ width: side(280), height: side(80), pick: fc.nat(), rank: fc.nat() }), {
      maxLength: 80,
      size: 'max',
    }),
    reach: fc.constantFrom(2, 8, 80),
    rootEvery: fc.constantFrom(2, 12, 100),
  })
  .map(({ blocks, reach, rootEvery }) =>
    blocks
      .map(({ width, height, pick, rank }, index) => {
        const parentId = index % rootEvery === 0 ? null : `n${index - 1 - (pick % Math.min(index, reach))}`;
        return { id: `n${index}`, parentId, width, height, rank };
      })
      .toSorted((a, b) => a.rank - b.rank),
  );

const coordinate = fc.integer({ min: -900, max: 900 });
const scatteredFrames = fc.array(fc.record({ x: coordinate, y: coordinate, width: side(280), height: side(80) }), {
  minLength: 1,
  maxLength: 60,
  size: 'max',
});

function block(id: string, parentId: string | null = null): LayoutNode {
  return { id, parentId, width: 120, height: 36 };
}

function blocksUnder(parentId: string | null, count: number): LayoutNode[] {
  return Array.from({ length: count }, (_, index) => block(`${parentId ?? 'top'}.${index}`, parentId));
}

function crowdedPairs(frames: ReadonlyMap<string, Frame>, others = frames): string[] {
  return [...frames].flatMap(([id, frame]) =>
    [...others]
      .filter(([otherId, other]) => otherId !== id && areWithin(VISIBLE_GAP, frame, other))
      .map(([otherId]) => `${id} and ${otherId}`),
  );
}

function expectFrameForEach(nodes: readonly LayoutNode[], frames: ReadonlyMap<string, Frame>): void {
  expect(frames.size).toBe(nodes.length);
  const misfits = nodes.filter(({ id, width, height }) => {
    const frame = frames.get(id)!;
    return frame.width !== width || frame.height !== height || ![frame.x, frame.y].every(Number.isInteger);
  });
  expect(misfits).toEqual([]);
}

function expectReadInOrder(nodes: readonly LayoutNode[], frames: ReadonlyMap<string, Frame>, shape: MapShape): void {
  const parents = new Map(nodes.map((node) => [node.id, node.parentId]));
  const rootOf = (id: string): string => (parents.get(id) ? rootOf(parents.get(id)!) : id);

  for (const parentId of new Set(parents.values())) {
    const ids = nodes.filter((node) => node.parentId === parentId).map((node) => node.id);
    const backwards = ids.map((id) => ({ id, ...frames.get(id)! })).toReversed();
    const parent = parentId === null ? null : frames.get(parentId)!;
    const root = parentId === null ? null : frames.get(rootOf(parentId))!;
    expect(readingOrder(backwards, parent, shape, root).map((sibling) => sibling.id)).toEqual(ids);
  }
}

describe.each(SHAPES)('arrange, %s', (shape) => {
  it('gives every block a frame of its size, clear of all the others', () => {
    const property = fc.property(forests, (nodes) => {
      const frames = arrange(nodes, shape);
      expectFrameForEach(nodes, frames);
      expect(crowdedPairs(frames)).toEqual([]);
    });
    fc.assert(property, RUNS);
  });

  it('reads in the order given', () => {
    const property = fc.property(forests, (nodes) => expectReadInOrder(nodes, arrange(nodes, shape), shape));
    fc.assert(property, RUNS);
  });

  it('keeps the order of thousands of siblings under an only child', () => {
    const nodes = [block('root'), block('only', 'root'), ...blocksUnder('only', 3000)];
    expectReadInOrder(nodes, arrange(nodes, shape), shape);
  });

  it('keeps the first root at the origin', () => {
    const property = fc.property(forests, (nodes) => {
      const first = nodes.find((node) => node.parentId === null);
      fc.pre(first !== undefined);
      expect(arrange(nodes, shape).get(first.id)).toMatchObject({ x: 0, y: 0 });
    });
    fc.assert(property, RUNS);
  });

  it('lays out the deepest map allowed', () => {
    const chain = Array.from({ length: 200 }, (_, level) => block(`n${level}`, level === 0 ? null : `n${level - 1}`));
    expect(crowdedPairs(arrange(chain, shape))).toEqual([]);
  });

  it('sets many lone blocks as a page, not a strip', () => {
    const { width, height } = boundsOf(arrange(blocksUnder(null, 500), shape));
    expect(Math.max(width / height, height / width)).toBeLessThan(3);
  });
});

describe('arrange', () => {
  const family = [block('root'), ...blocksUnder('root', 6)];

  it('centres a parent on its children', () => {
    const frames = arrange(family, 'right');
    const children = boundsOf([...frames].filter(([id]) => id !== 'root'));
    expect(centreOf(children).y).toBe(centreOf(frames.get('root')!).y);
  });

  it('balances the two sides by height, not by count', () => {
    const frames = arrange([...family, ...blocksUnder('root.0', 5)], 'both-sides');
    expect(family.filter(({ id }) => frames.get(id)!.x > 0).map(({ id }) => id)).toEqual(['root.0']);
  });

  it('keeps a small ring close to its root', () => {
    expect(boundsOf(arrange(family, 'radial')).width).toBeLessThan(600);
  });

  it('treats a block whose parent is missing as a root', () => {
    expect(arrange([block('stray', 'gone')], 'right').get('stray')).toMatchObject({ x: 0, y: 0 });
  });
});

describe.each(SHAPES)('placeAmong, %s', (shape) => {
  it('keeps fresh blocks clear of each other and of those placed', () => {
    const property = fc.property(scatteredFrames, forests, (scattered, forest) => {
      const placed = new Map(scattered.map((frame, index) => [`p${index}`, frame]));
      const fresh = forest.map((node, index) => ({
        ...node,
        parentId: node.parentId ?? (index % 4 === 0 ? null : `p${index % placed.size}`),
      }));
      const frames = placeAmong(placed, fresh, shape);
      expectFrameForEach(fresh, frames);
      expect(crowdedPairs(frames, new Map([...placed, ...frames]))).toEqual([]);
    });
    fc.assert(property, RUNS);
  });

  it('puts new children near their parent, in order', () => {
    const nodes = [block('root'), ...blocksUnder('root', 4)];
    const placed = arrange(nodes, shape);
    for (const { id } of nodes.slice(1)) {
      const fresh = blocksUnder(id, 3);
      const frames = placeAmong(placed, fresh, shape);
      expect([...frames.values()].every((frame) => areWithin(100, frame, placed.get(id)!))).toBe(true);
      expectReadInOrder([...nodes, ...fresh], new Map([...placed, ...frames]), shape);
    }
  });

  it('arranges an empty map', () => {
    const nodes = [block('root'), ...blocksUnder('root', 4)];
    expect(placeAmong(new Map(), nodes, shape)).toEqual(arrange(nodes, shape));
  });
});

describe('readingOrder', () => {
  const at = (x: number, y: number): Frame => ({ x, y, width: 100, height: 40 });

  it('keeps ties as they came', () => {
    const level = [at(500, 0), at(200, 0)];
    expect(readingOrder(level, at(0, 0), 'right', at(0, 0))).toEqual(level);
  });

  it("reads a fan that straddles twelve o'clock from its left end", () => {
    const [left, right] = [at(-150, -400), at(150, -400)];
    expect(readingOrder([right, left], at(0, -200), 'radial', at(0, 0))).toEqual([left, right]);
  });
});
