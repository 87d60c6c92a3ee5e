import { count, given, quote, shorten, storable, type Refusal } from '../../../../core/index.js';
import { COLOR, MAX_BLOCKS, MAX_BODY_LENGTH, MAX_DEPTH, MAX_LINKS, pairKey } from '../../../boards/index.js';
import type { EdgeLook, MapFragment, NewEdge, NewNode } from '../../../boards/index.js';
import { fault } from '../../importing/source.js';
import type { Tally } from '../../importing/tally.js';
import type { MapSettings } from '../map-transfer.dto.js';
import { LONGEST, oneLine, paragraphs } from './text.js';

export interface DraftNode extends Omit<NewNode, 'id' | 'ref' | 'parent' | 'content'> {
  line: number;
  parent?: DraftNode;
  /** The parts of its body. */
  body: (string | undefined)[];
}

export interface DraftLink extends EdgeLook {
  line: number;
  /** The file's own names for its ends. */
  source: string;
  target: string;
  /** Whether its source should become the parent of its target, where the tree allows. */
  isSolid: boolean;
}

export type MapReader = (text: string, draft: Draft) => void;

export function tooMany(noun: 'block' | 'link'): Refusal {
  const most = count(noun === 'block' ? MAX_BLOCKS : MAX_LINKS, noun);
  return fault(undefined, `It has more than the ${most} that a map holds. Split it.`);
}

export function tooDeep(line: number): Refusal {
  return fault(line, `It nests deeper than the ${MAX_DEPTH} levels that a map holds. Move that branch nearer the top.`);
}

export function colorOf(value: unknown): string | undefined {
  return typeof value === 'string' && COLOR.pattern!.regex.test(value) ? value : undefined;
}

/** A map as a reader finds it in a file, which is then fitted to the rules of maps without losing any text. */
export class Draft {
  name?: string;
  description?: string;
  settings: MapSettings = {};
  readonly nodes: DraftNode[] = [];
  private readonly links: DraftLink[] = [];
  private readonly named = new Map<string, DraftNode>();
  private readonly remarksMade = new Set<string>();

  constructor(readonly tally: Tally) {}

  /** `name` is what the file's links call it. */
  add(node: DraftNode, name?: string): DraftNode {
    if (this.nodes.push(node) > MAX_BLOCKS) throw tooMany('block');
    if (name === undefined) return node;
    const earlier = this.named.get(name);
    if (earlier) throw fault(node.line, `The id ${quote(name)} is also on line ${earlier.line}. Give each its own.`);
    this.named.set(name, node);
    return node;
  }

  find(name: string | undefined): DraftNode | undefined {
    return name === undefined ? undefined : this.named.get(name);
  }

  link(link: DraftLink): void {
    if (this.links.push(link) > MAX_LINKS) throw tooMany('link');
  }

  /** Makes one remark about the whole file, however often it is met. */
  remarkOnce(text: string): void {
    if (!this.remarksMade.has(text)) this.tally.remark(undefined, text);
    this.remarksMade.add(text);
  }

  /** Call it once, when everything has been added. */
  finish(): MapFragment {
    const refs = new Map(this.nodes.map((node, index) => [node, `n${index}`]));
    const nodes = this.nodes.map((node) => ({ node, parent: node.parent && refs.get(node.parent) }));
    for (const node of this.nodes) this.fitTitle(node);
    const edges = this.fitLinks(refs);
    for (const node of this.nodes) ancestryOf(node);
    return { nodes: nodes.map(({ node, parent }) => ({ ...fieldsOf(node), ref: refs.get(node), parent })), edges };
  }

  private fitTitle(node: DraftNode): void {
    const whole = oneLine(node.title);
    node.title = shorten(whole, LONGEST.title) || 'Untitled';
    if (!whole) this.tally.remark(node.line, 'A node has no text, so its block is called "Untitled".');
    if (whole.length <= LONGEST.title) return;
    node.body.unshift(whole);
    this.tally.remark(node.line, `The title ${quote(whole)} was shortened. All of it is in the body.`);
  }

  private fitLinks(refs: ReadonlyMap<DraftNode, string>): NewEdge[] {
    const pairOf = (a: DraftNode, b: DraftNode): string => pairKey(refs.get(a)!, refs.get(b)!);
    const joined = new Set(this.nodes.flatMap((node) => (node.parent ? pairOf(node, node.parent) : [])));
    return this.links.flatMap((link): NewEdge[] => {
      const [from, to] = [this.find(link.source), this.find(link.target)];
      if (!from || !to) return this.keepAsText(link, 'one of its ends is not in the file');
      if (from === to) return this.keepAsText(link, 'a block cannot link to itself');
      if (joined.has(pairOf(from, to))) return this.keepAsText(link, 'the two blocks are linked already');
      if (joined.add(pairOf(from, to)).size > MAX_LINKS) throw tooMany('link');
      const isSolid = link.isSolid && !to.parent && !ancestryOf(from).includes(to);
      if (isSolid) to.parent = from;
      else if (link.isSolid) this.remarkOnce('Links that would make a second parent or a cycle are dashed.');
      const { color, direction, weight } = link;
      const look = given({ label: this.fitLabel(link, from, to), color, direction, weight });
      return [{ ...look, source: refs.get(from)!, target: refs.get(to)!, kind: isSolid ? 'default' : 'goal' }];
    });
  }

  private fitLabel({ line, label }: DraftLink, from: DraftNode, to: DraftNode): string | undefined {
    const whole = oneLine(label ?? '');
    if (whole.length > LONGEST.label) {
      from.body.push(`→ ${to.title}: ${whole}`);
      this.tally.remark(line, `The label ${quote(whole)} was shortened. All of it is in the body of its source.`);
    }
    return shorten(whole, LONGEST.label) || undefined;
  }

  private keepAsText({ line, source, target, label }: DraftLink, reason: string): never[] {
    const [from, to] = [this.find(source), this.find(target)];
    const [start, end] = [from?.title ?? oneLine(source), to?.title ?? oneLine(target)];
    const holder = from ?? to;
    holder?.body.push(`${from ? `→ ${end}` : `← ${start}`}${label ? `: ${label}` : ''}`);
    const outcome = holder ? 'is kept as text' : 'is left out';
    this.tally.skip('link', line, `The link from ${quote(start)} to ${quote(end)} ${outcome}, because ${reason}.`);
    return [];
  }
}

/** Returns the node and all above it. The walk ends at the depth limit, so that a long chain or a cycle costs little. */
function ancestryOf(node: DraftNode): DraftNode[] {
  const path: DraftNode[] = [];
  for (let above: DraftNode | undefined = node; above; above = above.parent) {
    if (path.push(above) <= MAX_DEPTH) continue;
    if (path.indexOf(above) === MAX_DEPTH) throw tooDeep(node.line);
    throw fault(above.line, `${quote(above.title)} would hang under itself. Give it another parent.`);
  }
  return path;
}

function fieldsOf({ line, body, parent: _parent, ...fields }: DraftNode): NewNode {
  const content = storable(paragraphs(body));
  if (content.length <= MAX_BODY_LENGTH) return { ...fields, content };
  const most = count(MAX_BODY_LENGTH, 'character');
  throw fault(line, `The text under ${quote(fields.title)} is longer than the ${most} that a block holds. Split it.`);
}
