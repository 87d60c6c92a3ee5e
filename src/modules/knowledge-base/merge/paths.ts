// A path names one part of a node by the keys that lead to it.
import { TITLE_KEY, type Part } from './parts.js';

/** Ends a path that means the order of a group's parts. */
export const ORDER_KEY = '(order)';

export function describePath([group, ...inner]: readonly string[]): string {
  if (inner.length === 0) return group ?? '';
  return `${group === 'fields' ? 'field' : 'section'} ${inner.join(' > ')}`;
}

export function valueAt(root: Part, path: readonly string[]): unknown {
  const list = path.at(-1) === ORDER_KEY ? partAt(root, path.slice(0, -1)) : undefined;
  return list?.group?.isOrdered ? orderOf(list) : partAt(root, path)?.value;
}

export function orderOf({ group }: Part): string[] {
  return group!.parts.map(({ key }) => key).filter((key) => key !== TITLE_KEY);
}

function partAt(root: Part, path: readonly string[]): Part | undefined {
  return path.reduce<Part | undefined>((part, key) => part?.group?.parts.find((child) => child.key === key), root);
}

/**
 * Returns the root's value with one part replaced, or removed. A part that is new goes after what it follows in
 * `layout`.
 */
export function withPartAt(
  root: Part,
  [key, ...deeper]: readonly string[],
  value: unknown,
  layout: Part | undefined,
): unknown {
  if (key === undefined || !root.group) return value;
  const { parts, assemble } = root.group;
  if (key === ORDER_KEY && root.group.isOrdered) return assemble(reordered(parts, value as string[]));
  const index = parts.findIndex((part) => part.key === key);
  const replacement =
    deeper.length > 0 ? withPartAt(parts[index]!, deeper, value, layout && partAt(layout, [key])) : value;
  const place = index >= 0 ? index : placeAmong(parts, key, layout?.group?.parts ?? []);
  const inserted = replacement === undefined ? [] : [{ key, value: replacement }];
  return assemble(parts.toSpliced(place, index >= 0 ? 1 : 0, ...inserted));
}

/** The parts that `order` does not name keep their places. */
function reordered(parts: Part[], order: string[]): Part[] {
  const sorted = order.flatMap((key) => parts.filter((part) => part.key === key));
  return parts.map((part) => (order.includes(part.key) ? sorted.shift()! : part));
}

function placeAmong(parts: Part[], key: string, layout: Part[]): number {
  const places = new Map(parts.map((part, index) => [part.key, index]));
  const own = layout.findIndex((part) => part.key === key);
  const previous = layout.findLast((part, index) => index < own && places.has(part.key));
  return previous ? places.get(previous.key)! + 1 : 0;
}
