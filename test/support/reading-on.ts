import type { Client } from './client.js';

const NEXT_PART = /read_more with id \\?"(\w+)\\?" and part (\d+)/;
const NOTICE = /\n\n\[Truncated\. [^\n]*read_more[^\n]*\]$/;

/** An assistant that does what the notices say, and fails on any reply that is longer than its limit. */
export class Reader {
  constructor(
    private readonly client: Client,
    private readonly maxReply?: number,
  ) {}

  async call(name: string, args = {}): Promise<{ text: string; isError: boolean }> {
    const path = this.maxReply ? `/mcp?max_reply=${this.maxReply}` : '/mcp';
    const { content, isError = false } = await this.client.rpc('tools/call', { name, arguments: args }, path);
    const { text } = content[0];
    const bytes = Buffer.byteLength(text);
    if (bytes > (this.maxReply ?? 32_000)) throw new Error(`${name} answered with ${bytes} bytes`);
    if (!text.isWellFormed()) throw new Error(`${name} cut through a character`);
    return { text, isError };
  }

  /** A reply with all that read_more has of it: JSON as an object, and anything else as text. */
  async whole(name: string, args = {}) {
    const parts = [(await this.call(name, args)).text];
    for (let next = NEXT_PART.exec(parts[0]); next; next = NEXT_PART.exec(parts.at(-1))) {
      const { text, isError } = await this.call('read_more', { id: next[1], part: next[2] });
      if (isError) throw new Error(text);
      parts.push(text);
    }
    return joined(parts);
  }
}

export function joined(parts: string[]) {
  if (!parts[0].startsWith('{')) return parts.map((part) => part.replace(NOTICE, '')).join('');
  const [first, ...later] = parts.map((part) => JSON.parse(part));
  const holder = { first };
  for (const { path, from, value } of later.flatMap(({ rest }) => rest)) {
    const keys = ['first', ...path];
    const last = keys.pop();
    const parent = keys.reduce((inner, key) => inner[key], holder);
    if (from !== parent[last].length && from !== undefined) throw new Error(`A gap in ${path} before ${from}`);
    parent[last] = from === undefined ? { ...parent[last], ...value } : parent[last].concat(value);
  }
  return holder.first;
}
