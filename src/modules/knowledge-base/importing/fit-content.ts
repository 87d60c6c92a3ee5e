import type { NodeType } from '../catalog/types.dto.js';
import type { Content, Piece } from '../content/content.js';
import { coerceFields, misfits } from '../content/fit.js';
import type { IncomingContent } from './incoming.js';

export const PROPERTIES = 'Properties';

/** Returns content that its type accepts. The fields that have no place in it, named in `asText`, become a last section. */
export function fitContent(
  { fields, document, body }: IncomingContent,
  type: NodeType,
): { content: Content; asText: string[] } {
  const lenient = { ...type, fields: type.fields.map((field) => ({ ...field, required: false })) };
  const fits = (field: [string, unknown]): boolean =>
    misfits({ fields: Object.fromEntries([field]) as Content['fields'] }, type.id, lenient).length === 0;
  const given = Object.entries(coerceFields(fields, type)).filter(([, value]) => value != null && value !== '');
  const kept = { fields: Object.fromEntries(given.filter(fits)) as Content['fields'] };
  const unplaced = given.filter((field) => !fits(field));
  const prose: Piece[] = document ?? (body ? [{ type: 'markdown', text: body }] : []);
  if (unplaced.length > 0) {
    const text = unplaced.map(([name, value]) => `- ${name}: ${asLines(value)}`).join('\n');
    const section: Piece = { type: 'section', title: PROPERTIES, children: [{ type: 'markdown', text }] };
    return { content: { ...kept, document: [...prose, section] }, asText: unplaced.map(([name]) => name) };
  }
  return { content: { ...kept, ...(body ? { body } : prose.length > 0 && { document: prose }) }, asText: [] };
}

function asLines(value: unknown): string {
  return typeof value === 'string' ? value.trim().replaceAll('\n', '\n  ') : JSON.stringify(value);
}
