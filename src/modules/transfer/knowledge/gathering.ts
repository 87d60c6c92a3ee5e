import { count, decode, head, quote } from '../../../core/index.js';
import { defineType, fingerprint, keyOf, SaveTypeInput } from '../../knowledge-base/index.js';
import type { IncomingKnowledge, IncomingNode, Link, NodeName, Piece } from '../../knowledge-base/index.js';
import { fault, type Where } from '../importing/source.js';
import type { Tally } from '../importing/tally.js';

const LONGEST = { id: 300, title: 500, relation: 100 };
const MOST_NODES = 100_000;
const MOST_LINKS = 300_000;

/** Collects what a reader finds, within the limits of names, and makes a pointer of what is only referred to. */
export class Gathering {
  readonly catalog: Omit<IncomingKnowledge, 'nodes'> = { sources: [], personas: [], types: [] };
  private readonly defined: IncomingNode[] = [];
  private readonly referred = new Map<string, IncomingNode>();
  private readonly declared = new Map<string, Link[]>();
  private linkCount = 0;

  constructor(private readonly tally: Tally) {}

  suggestSource(id: string, name: string): void {
    this.catalog.sources.push({ value: { id, name }, isDefault: true });
  }

  suggestType(type: Partial<SaveTypeInput>): void {
    this.catalog.types.push({ value: defineType(decode(SaveTypeInput, type)), isDefault: true });
  }

  define(node: Omit<IncomingNode, 'links'>): void {
    const [id, title] = [this.fitted('id', node.id, node.where), this.fitted('title', node.title, node.where)];
    this.defined.push({ ...node, id, title: title || id, links: [] });
    this.requireRoom();
  }

  /** `owner` is the end that declares the link; a `reversed` one points at it. */
  link(owner: NodeName, relation: string, other: NodeName, where: Where, reversed = false): void {
    const [own, far] = [this.refer(owner, where), this.refer(other, where)];
    const [src, dst] = reversed ? [far, own] : [own, far];
    if (!this.declared.has(own)) this.declared.set(own, []);
    this.declared
      .get(own)!
      .push({ src, relation: this.fitted('relation', relation.toLowerCase(), where) || 'relates-to', dst });
    this.linkCount++;
    this.requireRoom();
  }

  get knowledge(): IncomingKnowledge {
    const keys = new Set(this.defined.map(keyOf));
    const pointers = [...this.referred.values()].filter((node) => !keys.has(keyOf(node)));
    const nodes = [...this.defined, ...pointers].map((node) => ({
      ...node,
      links: this.declared.get(keyOf(node)) ?? [],
    }));
    return { ...this.catalog, nodes };
  }

  private refer({ source, kind, id: given }: NodeName, where: Where): string {
    const id = shortened(given.normalize('NFC'), 'id');
    const key = keyOf({ source, kind, id });
    if (!this.referred.has(key))
      this.referred.set(key, { source, kind, id, title: id, content: null, links: [], where, isPlaceholder: true });
    return key;
  }

  private fitted(what: keyof typeof LONGEST, text: string, where: Where | undefined): string {
    if (text.length > LONGEST[what])
      this.tally.remark(where, `The ${what} ${quote(text)} was shortened to ${LONGEST[what]} characters.`);
    return shortened(what === 'id' ? text.normalize('NFC') : text, what);
  }

  private requireRoom(): void {
    if (Math.max(this.defined.length, this.referred.size) <= MOST_NODES && this.linkCount <= MOST_LINKS) return;
    throw fault(
      undefined,
      `One import takes ${count(MOST_NODES, 'node')} and ${count(MOST_LINKS, 'link')} at most. Split it.`,
    );
  }
}

/** Returns one line within the limit. An id ends in a hash of the whole, so that two long ones stay two. */
function shortened(text: string, what: keyof typeof LONGEST): string {
  const line =
    text.replaceAll(what === 'id' ? /[\p{Cc}\p{Zl}\p{Zp}]+/gu : /[\r\n\t]+/g, ' ').trim() || (what === 'id' ? '_' : '');
  if (line.length <= LONGEST[what]) return line;
  const ending = what === 'id' ? `~${fingerprint(line)}` : '…';
  return head(line, LONGEST[what] - ending.length) + ending;
}

export function markdown(text: string): Piece[] {
  return text.trim() ? [{ type: 'markdown', text }] : [];
}

/** Returns nothing if there is no text. */
export function section(title: string, text: string): Piece[] {
  return text.trim() ? [{ type: 'section', title, children: markdown(text) }] : [];
}

export function bullets(items: readonly string[]): string {
  return items.map((item) => `- ${item.trim().replaceAll('\n', '\n  ')}`).join('\n');
}
