import MarkdownIt from 'markdown-it';
import { parseDocument } from 'yaml';
import { count } from '../../../../core/index.js';
import { MAX_BLOCKS, MAX_DEPTH } from '../../../boards/index.js';
import { fault } from '../../importing/source.js';
import { tooDeep, tooMany, type Draft, type DraftNode } from './draft.js';
import { titleOf } from './inline-markdown.js';

const MAX_LINES = 15 * MAX_BLOCKS;
const MAX_FRONT_MATTER_LINES = 200;
const BULLET = /^\s*(?:[-*+•◦▪]|\d{1,9}[.)])(?:\s+|$)/;
const RULE = /^\s*([-*])(\s*\1){2,40}\s*$/;

type Token = ReturnType<ReturnType<typeof blockParser>['parse']>[number];

/** Headings and list items become blocks. A text with neither is read as one block a line, nested by indentation. */
export function readOutline(text: string, draft: Draft): void {
  const lines = text.split('\n', MAX_LINES + 1);
  if (lines.length > MAX_LINES) throw fault(undefined, `It has more than ${count(MAX_LINES, 'line')}. Split it.`);
  const frontMatter = takeFrontMatter(lines, draft);
  // Markdown is particular about how far a list is indented, and people are not.
  const isOneList = lines.every((line) => !line.trim() || (BULLET.test(line) && !RULE.test(line)));
  if (!isOneList) new MarkdownOutline(lines, draft).read();
  if (draft.nodes.length === 0) readIndented(lines, draft);
  draft.nodes[0]?.body.push(frontMatter);
}

/** Blanks its lines, so that the others keep their numbers. Returns the fields that a map has no place for. */
function takeFrontMatter(lines: string[], draft: Draft): string | undefined {
  const end = lines.slice(0, MAX_FRONT_MATTER_LINES).findIndex((line, index) => index > 0 && line.trim() === '---');
  if (lines[0]?.trim() !== '---' || end < 0 || !/^[\w-]+:/.test(lines[1]!)) return undefined;
  const source = lines.slice(1, end).join('\n');
  lines.fill('', 0, end + 1);
  const fields = parseDocument(source.slice(0, 10_000), { schema: 'failsafe' });
  const [title, description] = [fields.get('title'), fields.get('description')];
  if (typeof title === 'string') draft.name = title;
  if (typeof description === 'string') draft.description = description;
  const isUsedUp = [draft.name, draft.description].filter(Boolean).length === end - 1;
  return isUsedUp ? undefined : `\`\`\`yaml\n${source}\n\`\`\``;
}

function readIndented(lines: string[], draft: Draft): void {
  const open: { indent: number; node: DraftNode }[] = [];
  for (const [index, line] of lines.entries()) {
    if (!line.trim()) continue;
    const indent = line.slice(0, line.search(/\S/)).replaceAll('\t', '    ').length;
    while (open.length > 0 && open.at(-1)!.indent >= indent) open.pop();
    const { title, addresses } = BULLET.test(line) ? titleOf(line.replace(BULLET, '')) : { title: line, addresses: [] };
    const node = draft.add({ line: index + 1, title, body: addresses, parent: open.at(-1)?.node });
    if (open.push({ indent, node }) > MAX_DEPTH) throw tooDeep(node.line);
  }
}

/** Finds the blocks, then gives every other line, as it was written, to the block that it stands under. */
class MarkdownOutline {
  private readonly headings: { rank: number; node: DraftNode }[] = [];
  private readonly items: DraftNode[] = [];
  /** By line: the list item that it is in, or the heading that it is. */
  private readonly owners: (DraftNode | undefined)[];
  private readonly sections = new Set<DraftNode>();
  private readonly titleLines = new Set<number>();

  constructor(
    private readonly lines: string[],
    private readonly draft: Draft,
  ) {
    this.owners = lines.map(() => undefined);
  }

  read(): void {
    const tokens = blockParser().parse(this.lines.join('\n'), {});
    let quotes = 0;
    for (const [index, token] of tokens.entries()) {
      if (token.tag === 'blockquote') quotes += token.nesting;
      if (quotes > 0) continue;
      if (token.type === 'heading_open' && token.level === 0) this.addHeading(token, tokens[index + 1]!);
      if (token.type === 'list_item_open') this.addItem(token, tokens[index + 2]);
      if (token.type === 'list_item_close') this.items.pop();
    }
    if (this.draft.nodes.length > 0) this.addBodies();
  }

  private addHeading({ tag, map }: Token, { content }: Token): void {
    const [start, end] = map!;
    const rank = Number(tag[1]);
    while (this.headings.length > 0 && this.headings.at(-1)!.rank >= rank) this.headings.pop();
    const node = this.add(content, start, end);
    this.headings.push({ rank, node });
    this.sections.add(node);
    for (let line = start; line < end; line++) this.titleLines.add(line);
  }

  private addItem({ map }: Token, opening: Token | undefined): void {
    const [start, end] = map!;
    const words = opening?.type === 'inline' ? opening : undefined;
    this.items.push(this.add(words?.content.split('\n', 1)[0] ?? '', start, end));
    this.lines[start] = this.lines[start]!.replace(BULLET, (bullet) => ' '.repeat(bullet.length));
    if (words) this.titleLines.add(words.map![0]);
  }

  private add(words: string, start: number, end: number): DraftNode {
    const { title, addresses } = titleOf(words);
    const parent = this.items.at(-1) ?? this.headings.at(-1)?.node;
    const node = this.draft.add({ line: start + 1, title, body: addresses, parent });
    this.owners.fill(node, start, end);
    return node;
  }

  /** What comes before any heading goes to the first block. */
  private addBodies(): void {
    const runs: { node: DraftNode; lines: string[] }[] = [];
    let section = this.draft.nodes[0]!;
    for (const [index, line] of this.lines.entries()) {
      const owner = this.owners[index];
      if (owner && this.sections.has(owner)) section = owner;
      const node = owner ?? section;
      if (runs.at(-1)?.node !== node || this.titleLines.has(index)) runs.push({ node, lines: [] });
      if (!this.titleLines.has(index)) runs.at(-1)!.lines.push(line);
    }
    for (const { node, lines } of runs) node.body.push(bodyOf(lines, !this.sections.has(node)));
  }
}

/** Under a list item, quoting is what keeps a body's own lists and headings out of the outline. */
function bodyOf(lines: string[], unquotes: boolean): string {
  const hasText = (line: string): boolean => line.trim() !== '';
  const written = lines.slice(lines.findIndex(hasText), lines.findLastIndex(hasText) + 1);
  const margin = written.reduce(
    (least, line) => (hasText(line) ? Math.min(least, line.search(/\S/)) : least),
    Infinity,
  );
  return written.map((line) => (unquotes ? line.slice(margin).replace(/^> ?/, '') : line.slice(margin))).join('\n');
}

/** Reads no inline markup, and gives up on a text that is past the limits before it has used much memory. */
function blockParser(): InstanceType<typeof MarkdownIt> {
  const deepest = 2 * MAX_DEPTH + 50;
  const parser = new MarkdownIt('commonmark', { maxNesting: 2 * deepest }).disable(['inline', 'text_join']);
  parser.block.ruler.before('code', 'limits', ({ level, tokens }, line) => {
    if (level > deepest) throw tooDeep(line + 1);
    if (tokens.length > 25 * MAX_BLOCKS) throw tooMany('block');
    return false;
  });
  return parser;
}
