// A node, taken apart into the pieces that merge on their own: its title, its uri, each field, and each section.
import type { Content, FieldValue, Fragment, Piece, Snapshot } from '../content/content.js';
import { isSection } from '../content/sections.js';

export interface Part {
  /** Unique among its siblings, and stable across versions of the node. */
  key: string;
  /** All of the part, as plain JSON. */
  value: unknown;
  /** Set where the part is made of others, and rebuilds its value from them. */
  group?: { parts: Part[]; assemble(parts: Part[]): unknown };
}

export const TEXT_KEY = '(text)';

/** With `wholeProse`, the body or document is one part: a body cannot be merged into a document. */
export function nodePart({ title, uri, content }: Snapshot, wholeProse: boolean): Part {
  const { fields = {}, document = [], body } = content ?? {};
  const fieldParts = Object.entries(fields).map(([key, value]) => ({ key, value }));
  const prose = wholeProse
    ? { key: 'body', value: body ?? (document.length > 0 ? document : null) }
    : piecesPart('document', document);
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

/** Sections are known by their titles, and each run of fragments between them by its turn. */
function piecesPart(key: string, pieces: Piece[], wrap = (children: Piece[]): unknown => children): Part {
  const parts: Part[] = [];
  const turns = new Map<string, number>();
  const keyFor = (name: string): string => {
    const turn = (turns.get(name) ?? 0) + 1;
    turns.set(name, turn);
    return turn === 1 ? name : `${name} (${turn})`;
  };
  let run: Fragment[] | undefined;
  for (const piece of pieces) {
    if (isSection(piece)) {
      parts.push(
        piecesPart(keyFor(JSON.stringify(piece.title)), piece.children, (children) => ({ ...piece, children })),
      );
      run = undefined;
    } else if (run) {
      run.push(piece);
    } else {
      run = [piece];
      parts.push({ key: keyFor(TEXT_KEY), value: run });
    }
  }
  return {
    key,
    value: wrap(pieces),
    group: { parts, assemble: (merged) => wrap(merged.flatMap((part) => part.value as Piece)) },
  };
}

export function partAt(root: Part, path: readonly string[]): Part | undefined {
  return path.reduce<Part | undefined>((part, key) => part?.group?.parts.find((child) => child.key === key), root);
}

/** The root's value with one part replaced, or removed. A part that is new goes where it stands in `layout`. */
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
  const place = index >= 0 ? index : (layout?.group?.parts.findIndex((part) => part.key === key) ?? -1);
  const inserted = replacement === undefined ? [] : [{ key, value: replacement }];
  return assemble(parts.toSpliced(place < 0 ? parts.length : place, index >= 0 ? 1 : 0, ...inserted));
}
