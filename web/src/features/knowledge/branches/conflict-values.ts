// A side of a conflict is a field's value, a section, a run of fragments, a link, or a whole node.

type Piece = { type: string; text: string } | { type: 'section'; title: string; children: Piece[] };

interface Snapshot {
  title: string;
  uri: string | null;
  content: { fields?: Record<string, unknown>; document?: Piece[]; body?: string } | null;
}

type Value = string | number | boolean | Piece | Piece[] | Snapshot;

export function textOf(side: unknown): string {
  const value = (side ?? '') as Value;
  if (typeof value !== 'object') return String(value);
  if (Array.isArray(value)) return value.map(textOf).join('\n\n');
  if ('children' in value) return `## ${value.title}\n\n${textOf(value.children)}`;
  if ('text' in value) return value.type === 'markdown' ? value.text : `\`\`\`${value.type}\n${value.text}\n\`\`\``;
  const { fields = {}, document, body } = value.content ?? {};
  const facts = Object.entries(fields).map(([name, fact]) => `${name}: ${textOf(fact)}`);
  return [`# ${value.title}`, value.uri, facts.join('\n'), textOf(document ?? body)].filter(Boolean).join('\n\n');
}

/** A side as the start of a written value. It is JSON where markdown would flatten its sections, diagrams or fields. */
export function draftOf(side: unknown): { text: string; isJson: boolean } {
  const value = (side ?? '') as Value;
  if (typeof value !== 'object') return { text: String(value), isJson: false };
  if ('children' in value) return draftOf(value.children);
  if (Array.isArray(value) && value.every(({ type }) => type === 'markdown'))
    return { text: textOf(value), isJson: false };
  return { text: JSON.stringify('content' in value ? (value.content ?? {}) : value, null, 2), isJson: true };
}
