// A node as a form holds it, and the way back to content. What was not touched goes back exactly as it came.
import { fragmentTypeOf, isSectionOf } from '../content/content';
import type { Content, FieldValue, Fragment, Piece, Section, TypeField } from '../content/content';

/** One that `isOffered` was put there by the form, and is saved only once it holds text. */
type Marks = { id: number; isOffered?: boolean };
export type DraftSection = Marks & { type: 'section'; title: string; children: DraftPiece[] };
export type DraftPiece = (Marks & Fragment) | DraftSection;

export interface Draft {
  title: string;
  uri: string;
  /** The empty string is no value. */
  fields: Record<string, FieldValue>;
  pieces: DraftPiece[];
}

export interface Stored {
  title: string;
  uri: string | null;
  content: unknown;
}

let lastId = 0;

export function drafted(piece: Piece, isOffered?: boolean): DraftPiece {
  const marks = { id: ++lastId, isOffered };
  if (piece.type !== 'section') return { ...piece, ...marks };
  return { ...piece, ...marks, children: piece.children.map((child) => drafted(child, isOffered)) };
}

export function sectionOf(title: string, text = '', type: Fragment['type'] = 'markdown'): Section {
  return { type: 'section', title, children: [{ type, text }] };
}

export function draftOf({ title, uri, content }: Stored, declared: TypeField[]): Draft {
  const { fields = {}, body, document = body ? [{ type: 'markdown', text: body }] : [] } = (content ?? {}) as Content;
  const offered = declared
    .filter((field) => fragmentTypeOf(field) && !Object.hasOwn(fields, field.name))
    .filter((field) => !document.some((piece) => isSectionOf(field, piece)))
    .map((field) => drafted(sectionOf(field.label, '', fragmentTypeOf(field)), true));
  const pieces = [...document.map((piece) => drafted(piece)), ...offered];
  if (pieces.length === 0) pieces.push(drafted({ type: 'markdown', text: '' }, true));
  return { title, uri: uri ?? '', fields, pieces };
}

/** A template's headings become sections. */
export function piecesOfTemplate(template: string): Piece[] {
  const top: Piece[] = [];
  const open = [{ level: 0, children: top }];
  for (const part of template.split(/(^```[^]*?^```$|^~~~[^]*?^~~~$|^#{1,6} +\S.*$)/m)) {
    const [, marks, title] = /^(#{1,6}) +(\S.*)$/.exec(part) ?? [];
    if (marks && title) {
      while (open.at(-1)!.level >= marks.length) open.pop();
      const children: Piece[] = [];
      open.at(-1)!.children.push({ type: 'section', title: title.trim(), children });
      open.push({ level: marks.length, children });
    } else if (part.trim() || (open.at(-1)!.children.length === 0 && open.length > 1)) {
      const { children } = open.at(-1)!;
      const before = children.pop() as Fragment | undefined;
      children.push({ type: 'markdown', text: [before?.text, part.trim()].filter(Boolean).join('\n\n') });
    }
  }
  return top;
}

export function hasText(piece: DraftPiece): boolean {
  return piece.type === 'section' ? piece.children.some(hasText) : piece.text.trim() !== '';
}

function documentOf(pieces: DraftPiece[]): Piece[] {
  return pieces
    .filter((piece) => !piece.isOffered || hasText(piece))
    .map((piece) =>
      piece.type === 'section'
        ? { type: piece.type, title: piece.title, children: documentOf(piece.children) }
        : { type: piece.type, text: piece.text },
    );
}

export function contentOf({ fields, pieces }: Draft): Content {
  return {
    fields: Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== '')),
    document: documentOf(pieces),
  };
}

export interface Changes {
  title?: string;
  uri?: string | null;
  content?: { fields: Record<string, FieldValue | null>; document?: Piece[]; body?: string };
}

/** Only what was changed, so that saving keeps what others did meanwhile to the rest. */
export function changesOf(stored: Stored, draft: Draft, declared: TypeField[] = []): Changes {
  const base = draftOf(stored, []);
  const fields = Object.entries(draft.fields)
    .filter(([name, value]) => value !== (Object.hasOwn(base.fields, name) ? base.fields[name] : ''))
    .map(([name, value]) => [name, value === '' ? null : value]);
  const document = documentOf(draft.pieces);
  // The server keeps a field's section that a document leaves out, unless the field is cleared.
  for (const field of declared.filter((each) => fragmentTypeOf(each) && !Object.hasOwn(draft.fields, each.name))) {
    const isIn = (pieces: (Piece | DraftPiece)[]): boolean => pieces.some((piece) => isSectionOf(field, piece));
    if (isIn(base.pieces) && !isIn(document)) fields.push([field.name, null]);
  }
  const [first] = document;
  const isStillBody = (stored.content as Content | null)?.body && document.length === 1 && first?.type === 'markdown';
  const isRewritten = JSON.stringify(document) !== JSON.stringify(documentOf(base.pieces));
  const prose = isRewritten && (isStillBody ? { body: first.text } : { document });
  return {
    ...(draft.title !== base.title && { title: draft.title }),
    ...(draft.uri !== base.uri && { uri: draft.uri || null }),
    ...((prose || fields.length > 0) && { content: { fields: Object.fromEntries(fields), ...prose } }),
  };
}
