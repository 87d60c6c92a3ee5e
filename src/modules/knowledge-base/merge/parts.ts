// A node, taken apart into the pieces that merge on their own: its title, its uri, each field, and each section.
import type { Content, FieldValue, Fragment, Piece, Section, Snapshot } from '../content/content.js';
import { isSection } from '../content/sections.js';
import { keysOf } from './namesakes.js';

export interface Part {
  /** Unique among its siblings, and stable across versions of the node. */
  key: string;
  /** In a document: what it shares with its namesakes. */
  name?: string;
  /** All of the part, as plain JSON. */
  value: unknown;
  /** Set where the part is made of others, and rebuilds its value from them. */
  group?: { parts: Part[]; assemble(parts: Part[]): unknown };
}

export const TEXT_KEY = '(text)';

/**
 * With `wholeProse`, the body or document is one part: a body cannot be merged into a document. `origin` is the version
 * that this one came from, whose keys it takes over.
 */
export function nodePart({ title, uri, content }: Snapshot, wholeProse: boolean, origin?: Part): Part {
  const { fields = {}, document = [], body } = content ?? {};
  const fieldParts = Object.entries(fields).map(([key, value]) => ({ key, value }));
  const prose = wholeProse
    ? { key: 'body', value: body ?? (document.length > 0 ? document : null) }
    : piecesPart('document', document, origin && partAt(origin, ['document']));
  const parts = [
    { key: 'title', value: title },
    { key: 'uri', value: uri },
    { key: 'fields', value: fields, group: { parts: fieldParts, assemble: assembleFields } },
    prose,
  ];
  return {
    key: '',
    value: { title, uri, content },
    group: { parts, assemble: (merged) => assembleNode(merged, content !== null) },
  };
}

function assembleFields(parts: Part[]): Record<string, FieldValue> {
  return Object.fromEntries(parts.map(({ key, value }) => [key, value as FieldValue]));
}

function assembleNode(parts: Part[], hadContent: boolean): Snapshot {
  const valueOf = (key: string): unknown => parts.find((part) => part.key === key)?.value;
  const fields = valueOf('fields') as Content['fields'];
  const prose = (valueOf('body') ?? valueOf('document') ?? []) as string | Piece[];
  const content = {
    fields,
    ...(prose.length > 0 && (typeof prose === 'string' ? { body: prose } : { document: prose })),
  };
  const hasContent = hadContent || prose.length + Object.keys(fields).length > 0;
  return {
    title: valueOf('title') as string,
    uri: (valueOf('uri') ?? null) as string | null,
    content: hasContent ? content : null,
  };
}

/** Sections are known by their titles, and the runs of fragments between them all go by one name. */
function piecesPart(
  key: string,
  pieces: Piece[],
  origin: Part | undefined,
  wrap = (children: Piece[]): unknown => children,
): Part {
  const earlier = new Map(origin?.group?.parts.map((part) => [part.key, part]));
  const named = inRuns(pieces).map((value) => ({
    name: Array.isArray(value) ? TEXT_KEY : JSON.stringify(value.title),
    value,
  }));
  const keys = keysOf(named, [...earlier.values()]);
  const parts = named.map((item): Part => {
    const [{ name, value }, own] = [item, keys.get(item)!];
    if (Array.isArray(value)) return { key: own, name, value };
    return { ...piecesPart(own, value.children, earlier.get(own), (children) => ({ ...value, children })), name };
  });
  return {
    key,
    value: wrap(pieces),
    group: { parts, assemble: (merged) => wrap(merged.flatMap((part) => part.value as Piece)) },
  };
}

function inRuns(pieces: Piece[]): (Section | Fragment[])[] {
  const runs: (Section | Fragment[])[] = [];
  for (const piece of pieces) {
    const last = runs.at(-1);
    if (isSection(piece)) runs.push(piece);
    else if (Array.isArray(last)) last.push(piece);
    else runs.push([piece]);
  }
  return runs;
}

export function partAt(root: Part, path: readonly string[]): Part | undefined {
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
  const index = parts.findIndex((part) => part.key === key);
  const replacement =
    deeper.length > 0 ? withPartAt(parts[index]!, deeper, value, layout && partAt(layout, [key])) : value;
  const place = index >= 0 ? index : placeAmong(parts, key, layout?.group?.parts ?? []);
  const inserted = replacement === undefined ? [] : [{ key, value: replacement }];
  return assemble(parts.toSpliced(place, index >= 0 ? 1 : 0, ...inserted));
}

function placeAmong(parts: Part[], key: string, layout: Part[]): number {
  const places = new Map(parts.map((part, index) => [part.key, index]));
  const own = layout.findIndex((part) => part.key === key);
  const previous = layout.findLast((part, index) => index < own && places.has(part.key));
  return previous ? places.get(previous.key)! + 1 : 0;
}
