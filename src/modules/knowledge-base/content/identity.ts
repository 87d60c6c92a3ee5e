// Sections have ids that outlast their titles. They are stored inside the content, and no caller sees or sends them.
import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Content, Piece, Section } from './content.js';
import { matchSections, textOf, type Entry } from './matching.js';
import { isSection, numberSections } from './sections.js';

const ID_LENGTH = 10;
const MOST_RIVALS = 20;

/** Returns content whose sections have the ids of those in `before` that they continue. */
export function continued(content: Content, before: Content | null | undefined): Content {
  if (!content.document || !before?.document) return content;
  return { ...content, document: identified(content.document, before.document) };
}

/**
 * Gives every section an id: that of the section of `earlier` which it continues, or else its own, or else a new one.
 * New ids derive from the whole document, so all who start from one without ids give its sections the same.
 */
export function identified(document: readonly Piece[], earlier: readonly Piece[] = []): Piece[] {
  const known = earlier.length > 0 ? identified(earlier) : [];
  const taken = new Set(numberSections(known).map(({ section }) => section.id));
  const seed = hash('sha256', textOf(document));
  let turn = 0;
  const unused = (own: string | undefined): string => {
    let id = own;
    while (id === undefined || taken.has(id)) id = hash('sha256', `${seed}${turn++}`, 'base64url').slice(0, ID_LENGTH);
    taken.add(id);
    return id;
  };
  const withIds = (pieces: readonly Piece[], entries: Entry[]): Piece[] => {
    let next = 0;
    return pieces.map((piece) => {
      if (!isSection(piece)) return piece;
      const entry = entries[next++]!;
      const id = entry.match?.section.id ?? unused(piece.id);
      const doubts = [
        ...entry.rivals.map(({ section }) => section.id!),
        ...((piece.id ? piece : entry.match?.section)?.rivals ?? []),
      ];
      const rivals = [...new Set(doubts)].filter((other) => other !== id).slice(0, MOST_RIVALS);
      return { ...piece, id, ...(rivals.length > 0 && { rivals }), children: withIds(piece.children, entry.children) };
    });
  };
  return withIds(document, matchSections(known, document));
}

/** Returns a node, its content or any part of that as callers see it. */
export function withoutIds<Value>(value: Value): Value {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(withoutIds) as Value;
  // A user's fields may have any names, but no field holds a list.
  const { type, title, children } = value as Partial<Section>;
  if (type === 'section' && Array.isArray(children)) return { type, title, children: withoutIds(children) } as Value;
  return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, withoutIds(inner)])) as Value;
}

export function readsSame(a: unknown, b: unknown): boolean {
  return a === b || isDeepStrictEqual(withoutIds(a), withoutIds(b));
}
