// Markdown as a document of sections and diagrams, and the links in it.
import MarkdownIt, { type StateInline, type Token } from 'markdown-it';
import { FRAGMENT_TYPE, type Fragment, type Piece } from '../../knowledge-base/index.js';
import { markdown } from './gathering.js';

/** This does not match a citation such as `[[1]](https://example.com)`. */
const WIKILINK = /\[\[([^[\]\n]{1,1000})\]\](?!\()/y;
const LONGEST_HEADING = 200;
const MOST_PIECES = 1000;
const DIAGRAMS: readonly string[] = FRAGMENT_TYPE.values.filter((type) => type !== 'markdown');

export interface Reference {
  /** A note's name or path, without the heading, block or label that followed it. */
  target: string;
  form: 'wikilink' | 'embed' | 'address';
}

export interface Prose {
  document: Piece[];
  references: Reference[];
}

const parser = new MarkdownIt({ html: true });
parser.inline.ruler.before('link', 'wikilink', readWikilink);

/** `text` has Unix line ends. */
export function readProse(text: string): Prose {
  const tokens = parser.parse(text, {});
  const document = documentOf(tokens, text.split('\n'));
  return { document: hasRoom(document) ? document : markdown(text), references: referencesOf(tokens) };
}

export function referencesIn(line: string): Reference[] {
  return line.includes('[') ? referencesOf(parser.parseInline(line, {})) : [];
}

/** As a rule of the parser, it is never tried inside code or after a backslash. */
function readWikilink(state: StateInline, silent: boolean): boolean {
  WIKILINK.lastIndex = state.pos;
  const match = WIKILINK.exec(state.src);
  if (!match || WIKILINK.lastIndex > state.posMax) return false;
  if (!silent) state.push(state.src[state.pos - 1] === '!' ? 'embed' : 'wikilink', '', 0).content = match[1]!;
  state.pos += match[0].length;
  return true;
}

function referencesOf(tokens: Token[]): Reference[] {
  return tokens
    .flatMap((token) => token.children ?? [])
    .flatMap((token): Reference[] => {
      const { type, content } = token;
      if (type === 'wikilink' || type === 'embed') return [{ form: type, target: content.split(/\\?\||#/)[0]!.trim() }];
      const address = type === 'link_open' ? String(token.attrGet('href')) : '';
      if (/^([a-z][a-z\d+.-]*:|\/\/)/i.test(address)) return [];
      return [{ form: 'address', target: address && parser.utils.lib.mdurl.decode(address.split(/[#?]/)[0]!, '') }];
    })
    .filter(({ target }) => target !== '');
}

function documentOf(tokens: Token[], lines: string[]): Piece[] {
  const open = [{ level: 0, children: [] as Piece[] }];
  let done = 0;
  const takeTextBefore = ([start, end]: [number, number]): void => {
    const between = lines.slice(done, start);
    const first = between.findIndex((line) => line.trim() !== '');
    if (first >= 0) open.at(-1)!.children.push(...markdown(between.slice(first).join('\n').trimEnd()));
    done = end;
  };
  for (const [index, { type, level: nesting, map, tag, info, content }] of tokens.entries()) {
    if (nesting > 0 || !map) continue;
    if (type === 'fence' && DIAGRAMS.includes(info.trim())) {
      takeTextBefore(map);
      open.at(-1)!.children.push({ type: info.trim() as Fragment['type'], text: content.replace(/\n$/, '') });
    }
    const title = type === 'heading_open' ? tokens[index + 1]!.content.replaceAll(/[\n\t]+/g, ' ').trim() : '';
    if (title === '' || title.length > LONGEST_HEADING) continue;
    takeTextBefore(map);
    const [level, children] = [Number(tag.slice(1)), [] as Piece[]];
    while (open.at(-1)!.level >= level) open.pop();
    open.at(-1)!.children.push({ type: 'section', title, children });
    open.push({ level, children });
  }
  takeTextBefore([lines.length, lines.length]);
  return open[0]!.children;
}

function hasRoom(pieces: Piece[]): boolean {
  return pieces.length <= MOST_PIECES && pieces.every((piece) => piece.type !== 'section' || hasRoom(piece.children));
}
