import type { NodeType } from '../catalog/types.dto.js';
import type { Content, Piece } from '../content/content.js';
import { coerceFields, misfits } from '../content/fit.js';
import type { IncomingContent } from './incoming.js';

export const PROPERTIES = 'Properties';

/** Content that its type accepts. The fields that have no place in it, named in `asText`, become a last section. */
export function fitContent(
  { fields, document, body }: IncomingContent,
  type: NodeType,
): { content: Content; asText: string[] } {
  const lenient = { ...type, fields: type.fields.map((field) => ({ ...field, required: false })) };
  const fits = (field: [string, unknown]): boolean =>
    misfits({ fields: Object.fromEntries([field]) as Content['fields'] }, type.id, lenient).length === 0;
  const given = Object.entries(coerceFields(fields, type)).filter(([, value]) => value != null && value !== '');
  const kept = { fields: Object.fromEntries(given.filter(fits)) as Content['fields'] };
  const homeless = given.filter((field) => !fits(field));
  const prose: Piece[] = document ?? (body ? [{ type: 'markdown', text: body }] : []);
  if (homeless.length > 0) {
    const text = homeless.map(([name, value]) => `- ${name}: ${asLines(value)}`).join('\n');
    const section: Piece = { type: 'section', title: PROPERTIES, children: [{ type: 'markdown', text }] };
    return { content: { ...kept, document: [...prose, section] }, asText: homeless.map(([name]) => name) };
  }
  return { content: { ...kept, ...(body ? { body } : prose.length > 0 && { document: prose }) }, asText: [] };
}

function asLines(value: unknown): string {
  return typeof value === 'string' ? value.trim().replaceAll('\n', '\n  ') : JSON.stringify(value);
}
