import { isDeepStrictEqual } from 'node:util';
import type { Snapshot } from '../content/content.js';
import { readsSame } from '../content/identity.js';
import { relate } from './lineage.js';
import { nodePart, type Part, type Sides } from './parts.js';
import { ORDER_KEY, orderOf } from './paths.js';

/** A part that both sides changed, each in its own way. An absent value is undefined. */
export interface Clash extends Sides<unknown> {
  path: string[];
}

export function takeApart(sides: Sides<Snapshot>): Sides<Part> {
  const { related, isTangled } = relate(sides);
  const { base, main, branch } = related;
  // A body cannot be merged into a document.
  const hasBody = [base, main, branch].some((side) => side.content?.body !== undefined);
  const wholeProse = hasBody ? 'body' : isTangled ? 'document' : undefined;
  const origin = nodePart(base, wholeProse);
  return { base: origin, main: nodePart(main, wholeProse, origin), branch: nodePart(branch, wholeProse, origin) };
}

/**
 * Combines both sides' changes to a node. Where they clash, the result has the branch's. Any of the three may lack
 * section ids, so a write that was based on an older read merges as a branch does.
 */
export function mergeNode(sides: Sides<Snapshot>): { merged: Snapshot; clashes: Clash[] } {
  const clashes: Clash[] = [];
  return { merged: mergePart(takeApart(sides), [], clashes) as Snapshot, clashes };
}

function mergePart({ base, main, branch }: Sides<Part | undefined>, path: string[], clashes: Clash[]): unknown {
  if (readsSame(branch?.value, base?.value) || readsSame(main?.value, branch?.value)) return main?.value;
  if (readsSame(main?.value, base?.value)) return branch?.value;
  const merged = base && main && branch && combine({ base, main, branch }, path, clashes);
  if (merged !== undefined) return merged;
  clashes.push({ path, base: base?.value, main: main?.value, branch: branch?.value });
  return branch?.value;
}

/** Returns undefined where the part clashes as a whole. */
function combine(sides: Sides<Part>, path: string[], clashes: Clash[]): unknown {
  const { group, blend } = sides.branch;
  if (!group) return blend?.(sides);
  const [base, main, branch] = [byKey(sides.base), byKey(sides.main), byKey(sides.branch)];
  const inner = group.clashesWhole ? [] : clashes;
  const orders = { base: orderOf(sides.base), main: orderOf(sides.main), branch: orderOf(sides.branch) };
  if (group.isOrdered && isOrderDisputed(orders)) inner.push({ path: [...path, ORDER_KEY], ...orders });
  const parts = [...new Set([...mergeOrder(orders), ...branch.keys()])].map((key) => ({
    key,
    value: mergePart({ base: base.get(key), main: main.get(key), branch: branch.get(key) }, [...path, key], inner),
  }));
  if (group.clashesWhole && inner.length > 0) return undefined;
  return group.assemble(parts.filter((part) => part.value !== undefined));
}

function byKey({ group }: Part): Map<string, Part> {
  return new Map(group!.parts.map((part) => [part.key, part]));
}

/** Whether the keys that two lists share come in another order. */
function differInOrder(a: string[], b: string[]): boolean {
  const shared = (keys: string[], among: Set<string>): string[] => keys.filter((key) => among.has(key));
  return !isDeepStrictEqual(shared(a, new Set(b)), shared(b, new Set(a)));
}

function isOrderDisputed({ base, main, branch }: Sides<string[]>): boolean {
  return differInOrder(base, main) && differInOrder(base, branch) && differInOrder(main, branch);
}

/**
 * Returns the order of the side that reordered (the branch, if both did), with the other's additions after what they
 * followed.
 */
function mergeOrder({ base, main, branch }: Sides<string[]>): string[] {
  const [leading, following] = differInOrder(base, branch) ? [branch, main] : [main, branch];
  const order = [...leading];
  following.forEach((key, index) => {
    if (!order.includes(key)) order.splice(index === 0 ? 0 : order.indexOf(following[index - 1]!) + 1, 0, key);
  });
  return order;
}

/** Returns the smallest parts in which two versions of a node differ. */
export function differingPaths(before: Snapshot, after: Snapshot): string[][] {
  const compare = (a: Part | undefined, b: Part | undefined, path: string[]): string[][] => {
    if (readsSame(a?.value, b?.value)) return [];
    if (!a?.group || !b?.group || a.group.clashesWhole) return [path];
    const [left, right] = [byKey(a), byKey(b)];
    const inner = [...new Set([...right.keys(), ...left.keys()])].flatMap((key) =>
      compare(left.get(key), right.get(key), [...path, key]),
    );
    return a.group.isOrdered && differInOrder(orderOf(a), orderOf(b)) ? [...inner, [...path, ORDER_KEY]] : inner;
  };
  const { base, branch } = takeApart({ base: before, main: before, branch: after });
  return compare(base, branch, []);
}
