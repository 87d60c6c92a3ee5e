import { isDeepStrictEqual } from 'node:util';
import type { Snapshot } from '../content/content.js';
import { nodePart, type Part } from './parts.js';

export interface Sides<T> {
  base: T;
  main: T;
  branch: T;
}

/** A part that both sides changed, each in its own way. An absent value is undefined. */
export interface Clash extends Sides<unknown> {
  path: string[];
}

export function takeApart({ base, main, branch }: Sides<Snapshot>): Sides<Part> {
  const wholeProse = [base, main, branch].some((side) => side.content?.body !== undefined);
  const origin = nodePart(base, wholeProse);
  return { base: origin, main: nodePart(main, wholeProse, origin), branch: nodePart(branch, wholeProse, origin) };
}

/** Combines both sides' changes to a node. Where they clash, the result has the branch's. */
export function mergeNode(sides: Sides<Snapshot>): { merged: Snapshot; clashes: Clash[] } {
  const clashes: Clash[] = [];
  return { merged: mergePart(takeApart(sides), [], clashes) as Snapshot, clashes };
}

function mergePart({ base, main, branch }: Sides<Part | undefined>, path: string[], clashes: Clash[]): unknown {
  if (isDeepStrictEqual(branch?.value, base?.value)) return main?.value;
  if (isDeepStrictEqual(main?.value, base?.value) || isDeepStrictEqual(main?.value, branch?.value))
    return branch?.value;
  if (!base?.group || !main?.group || !branch?.group) {
    clashes.push({ path, base: base?.value, main: main?.value, branch: branch?.value });
    return branch?.value;
  }
  const sides = { base: byKey(base.group.parts), main: byKey(main.group.parts), branch: byKey(branch.group.parts) };
  const parts = mergeOrder({
    base: [...sides.base.keys()],
    main: [...sides.main.keys()],
    branch: [...sides.branch.keys()],
  }).map((key) => ({
    key,
    value: mergePart(
      { base: sides.base.get(key), main: sides.main.get(key), branch: sides.branch.get(key) },
      [...path, key],
      clashes,
    ),
  }));
  return branch.group.assemble(parts.filter((part) => part.value !== undefined));
}

function byKey(parts: Part[]): Map<string, Part> {
  return new Map(parts.map((part) => [part.key, part]));
}

/**
 * Returns the order of the side that reordered (the branch, if both did), with the other's additions after what they
 * followed.
 */
function mergeOrder({ base, main, branch }: Sides<string[]>): string[] {
  const kept = (keys: string[], among: string[]): string[] => keys.filter((key) => among.includes(key));
  const branchReordered = !isDeepStrictEqual(kept(branch, base), kept(base, branch));
  const [leading, following] = branchReordered ? [branch, main] : [main, branch];
  const order = [...leading];
  following.forEach((key, index) => {
    if (!order.includes(key)) order.splice(index === 0 ? 0 : order.indexOf(following[index - 1]!) + 1, 0, key);
  });
  return order;
}

/** Returns the smallest parts in which two versions of a node differ. */
export function differingPaths(before: Snapshot, after: Snapshot): string[][] {
  const compare = (a: Part | undefined, b: Part | undefined, path: string[]): string[][] => {
    if (isDeepStrictEqual(a?.value, b?.value)) return [];
    if (!a?.group || !b?.group) return [path];
    const [left, right] = [byKey(a.group.parts), byKey(b.group.parts)];
    const inner = [...new Set([...right.keys(), ...left.keys()])].flatMap((key) =>
      compare(left.get(key), right.get(key), [...path, key]),
    );
    // With the same parts, it is their order that differs.
    return inner.length > 0 || path.length === 0 ? inner : [path];
  };
  const { base, branch } = takeApart({ base: before, main: before, branch: after });
  return compare(base, branch, []);
}
