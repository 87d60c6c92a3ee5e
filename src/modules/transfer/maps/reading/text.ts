import { storable } from '../../../../core/index.js';

export const LONGEST = { name: 200, description: 1000, title: 500, label: 255 };

export function oneLine(text: string): string {
  return storable(text)
    .replaceAll(/\s+/g, (space) => (/[\n\r]/.test(space) ? ' ' : space))
    .trim();
}

export function paragraphs(parts: (string | undefined)[]): string {
  return parts.filter((part) => part?.trim()).join('\n\n');
}

/** Returns the first line that has any text, and what follows it. */
export function splitFirstLine(text: string): [string, string] {
  const [first = '', ...rest] = text.trim().split(/\r?\n/);
  return [first, rest.join('\n').replace(/^\n+/, '')];
}

/** Returns fields that a block has no place for, as a list for its body. */
export function listOf(fields: [name: string, value: unknown][]): string {
  return fields
    .filter(([, value]) => value !== undefined && value !== null && value !== '')
    .map(([name, value]) => `- ${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`)
    .join('\n');
}
