// Checks whether content is what its type asks for.
import { isISO8601 } from 'class-validator';
import { quote } from '../../../core/index.js';
import type { FieldType, NodeType, TypeField } from '../catalog/types.dto.js';
import { choices } from '../names.js';
import type { Content, Piece } from './content.js';
import { hasText, isSection, sameTitle } from './sections.js';

const MAX_SHORT_TEXT = 2000;

/** The parts of a type that bind its nodes. */
export type TypeRules = Pick<NodeType, 'id' | 'fields' | 'states'>;

const isText = (value: unknown): value is string => typeof value === 'string';
const isBlank = (value: unknown): boolean => value == null || (isText(value) && value.trim() === '');
const PROSE = { expected: 'text', accepts: isText };

const VALUES: Record<FieldType, { expected: string; accepts(value: unknown): boolean }> = {
  text: {
    expected: `text of at most ${MAX_SHORT_TEXT} characters`,
    accepts: (value) => isText(value) && value.length <= MAX_SHORT_TEXT,
  },
  number: { expected: 'a number', accepts: Number.isFinite },
  boolean: { expected: 'true or false', accepts: (value) => typeof value === 'boolean' },
  url: { expected: 'a URL such as https://example.com/page', accepts: isLink },
  date: {
    expected: 'a date such as 2026-03-01',
    accepts: (value) => isText(value) && /^\d{4}-\d\d-\d\d/.test(value) && isISO8601(value, { strict: true }),
  },
  'long-text': PROSE,
  mermaid: PROSE,
  plantuml: PROSE,
  wireframe: PROSE,
};

/** Accepts an address with a host, which leaves out `javascript:` and `data:` however they are written. */
export function isLink(value: unknown): boolean {
  const url = isText(value) && value.length <= MAX_SHORT_TEXT ? URL.parse(value) : null;
  return url !== null && url.host !== '' && !/^(javascript|vbscript|data):$/.test(url.protocol);
}

/** Long text and diagrams belong in a top-level section titled with the field's label. */
export function livesInSection({ type }: TypeField): boolean {
  return VALUES[type] === PROSE;
}

export function isSectionOf(field: TypeField, piece: Piece): boolean {
  return livesInSection(field) && isSection(piece) && sameTitle(piece.title, field.label);
}

/** Reads numbers and flags that were sent as text, and text that was sent as a number. */
export function coerceFields(fields: Record<string, unknown>, type: NodeType): Record<string, unknown> {
  const read = (name: string, value: unknown): unknown => {
    const declared = type.fields.find((field) => field.name === name)?.type;
    if (declared === 'text' && Number.isFinite(value)) return String(value);
    if (declared === 'number' && isText(value) && /^-?\d+(\.\d+)?$/.test(value.trim())) return Number(value);
    if (declared === 'boolean' && (value === 'true' || value === 'false')) return value === 'true';
    return value;
  };
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, read(name, value)]));
}

/**
 * Returns every way in which content fails its kind, as sentences. A kind with no type takes no content. A value that
 * `before` has too may stay, although its field has since been removed or given another type.
 */
export function misfits(
  content: Content | null,
  kind: string,
  type: TypeRules | undefined,
  before?: Content | null,
): string[] {
  if (!type) return content ? [`'${kind}' is not a node type, so its nodes are pointers and hold no content.`] : [];
  const { fields = {}, document = [] } = content ?? {};
  const values = new Map(Object.entries(fields));
  const names = type.fields.map((field) => field.name);
  const isInDocument = (field: TypeField): boolean =>
    document.some((piece) => isSectionOf(field, piece) && hasText(piece));
  const isGiven = (field: TypeField): boolean => !isBlank(values.get(field.name)) || isInDocument(field);

  const missing = type.fields.filter((field) => field.required && !isGiven(field)).map(howToGive);
  const written = [...values.keys()].filter((name) => values.get(name) !== before?.fields[name]);
  const unknown = written.filter((name) => !names.includes(name)).map(quote);
  const illTyped = type.fields.filter(
    ({ name, type: declared }) => written.includes(name) && !VALUES[declared].accepts(values.get(name)),
  );
  return [
    ...(missing.length > 0 ? [`Node type '${type.id}' requires ${missing.join(', ')}.`] : []),
    ...(unknown.length > 0
      ? [`Node type '${type.id}' has no field ${choices(unknown)}; its fields are: ${choices(names)}.`]
      : []),
    ...illTyped.map(
      ({ name, type: declared }) =>
        `The field ${name} must be ${VALUES[declared].expected}, not ${quote(values.get(name))}.`,
    ),
  ];
}

/** Returns what keeps content from being in the document format, or undefined when it is. */
export function legacyPart({ fields, body }: { fields: object; body?: string }, type: NodeType): string | undefined {
  if (body) return 'a body, which belongs in "document" as a markdown fragment';
  const values = new Map(Object.entries(fields));
  const field = type.fields.find((candidate) => livesInSection(candidate) && values.get(candidate.name));
  return field && `${field.name} in "fields", which belongs in a top-level section titled ${quote(field.label)}`;
}

function howToGive(field: TypeField): string {
  return livesInSection(field) ? `${field.name} (a top-level section titled ${quote(field.label)})` : field.name;
}
