import {
  choice,
  count,
  decode,
  Field,
  Ignores,
  json,
  line,
  list,
  Optional,
  Refusal,
  text,
} from '../../../core/index.js';
import type { RawInput } from '../../../core/index.js';
import { FRAGMENT_TYPE, type Content, type Fragment, type Piece } from './content.js';
import { withoutIds } from './identity.js';

export const MAX_CONTENT_LENGTH = 500_000;
const TOO_LONG = `A node's content may be ${count(MAX_CONTENT_LENGTH, 'character')} of JSON. Split it into several nodes.`;
const MAX_SECTION_DEPTH = 6;
const PIECES = list(json(), { max: 1000 });
const PROSE = text({ max: MAX_CONTENT_LENGTH, mayBeEmpty: true });

class SentContent {
  @Optional(json()) fields: RawInput = {};
  @Optional(PIECES) document?: RawInput[];
  @Optional(PROSE) body?: string;
}

class SentPiece {
  @Field(choice('PieceType', ['section', ...FRAGMENT_TYPE.values])) type!: Piece['type'];
}

@Ignores('number')
class SentSection extends SentPiece {
  @Field(line(200)) title!: string;
  @Optional(PIECES) children: RawInput[] = [];
}

class SentFragment extends SentPiece {
  @Field(PROSE) text!: string;
}

/** Content as it was sent: well formed, but not yet checked against a type. A null field is one to remove. */
export interface ContentPatch {
  fields: RawInput;
  document?: Piece[];
  body?: string;
}

export function readContentPatch(raw: RawInput, path = 'content'): ContentPatch {
  // This comes first, since checking each piece of a document that is far too long would take seconds.
  requireStorableLength(raw);
  const { fields, document, body } = decode(SentContent, raw, path);
  if (document?.length && body) {
    throw new Refusal(
      'invalid',
      `\`${path}\` has both a document and a body. Put the body in the document, as a markdown fragment.`,
    );
  }
  if (document?.length || (document && !body)) return { fields, document: readPieces(document, `${path}.document`) };
  return body === undefined ? { fields } : { fields, body };
}

export function readPieces(pieces: readonly RawInput[], path: string, depth = 1): Piece[] {
  return pieces.map((raw, index): Piece => {
    const here = `${path}[${index}]`;
    const { type } = decode(SentPiece, { type: raw.type }, here);
    if (type !== 'section') return { type, text: decode(SentFragment, raw, here).text } satisfies Fragment;
    if (depth > MAX_SECTION_DEPTH)
      throw new Refusal('invalid', `\`${here}\` nests sections more than ${MAX_SECTION_DEPTH} deep. Flatten it.`);
    const { title, children } = decode(SentSection, raw, here);
    return { type, title, children: readPieces(children, `${here}.children`, depth + 1) };
  });
}

/** Fields are merged. A document or a body replaces whichever of the two there was; an empty one leaves neither. */
export function applyPatch(current: Content | null, patch: ContentPatch): Content {
  const merged = Object.entries({ ...current?.fields, ...patch.fields });
  const fields = Object.fromEntries(merged.filter(([, value]) => value !== null && value !== '')) as Content['fields'];
  const { document, body } = patch.document || patch.body !== undefined ? patch : (current ?? patch);
  const content = { fields, ...(document?.length ? { document } : body ? { body } : {}) };
  requireStorableLength(withoutIds(content));
  return content;
}

/** Returns why content is too long to keep, or undefined when it is not. */
export function excessOf(content: object | null): string | undefined {
  return isTooLong(withoutIds(content)) ? TOO_LONG : undefined;
}

function isTooLong(content: object | null): boolean {
  return JSON.stringify(content).length > MAX_CONTENT_LENGTH;
}

function requireStorableLength(content: object): void {
  if (isTooLong(content)) throw new Refusal('refused', TOO_LONG);
}
