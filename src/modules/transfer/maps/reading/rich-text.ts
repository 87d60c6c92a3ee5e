import { Parser } from 'htmlparser2';
import { fault } from '../../importing/source.js';
import { escapeInline } from '../writing/markdown.js';
import { MAX_NESTING, textOf, type Element } from './xml.js';

const UNSEEN = new Set(['head', 'style', 'script']);
const BLOCKS = /^(p|div|h[1-6]|ul|ol|table|blockquote|hr|pre)$/;
const MARKS = new Map(Object.entries({ b: '**', strong: '**', i: '*', em: '*', s: '~~', strike: '~~', del: '~~' }));

export function parseHtml(html: string, line: number): Element {
  const open: Element[] = [{ name: 'html', attributes: {}, children: [], line }];
  const parser = new Parser({
    onopentag(name, attributes) {
      const element = { name, attributes, children: [], line };
      open.at(-1)!.children.push(element);
      if (open.push(element) > MAX_NESTING) throw fault(line, 'Its rich text nests too deeply. Make it plain text.');
    },
    onclosetag: () => void (open.length > 1 && open.pop()),
    ontext: (text) => void open.at(-1)!.children.push(text),
  });
  parser.end(html);
  return open[0]!;
}

/** Returns the words alone, with a line for each paragraph. */
export function plainTextOf(html: Element): string {
  const write = (node: Element | string): string => {
    if (typeof node === 'string') return node.replaceAll(/\s+/g, ' ');
    if (UNSEEN.has(node.name)) return '';
    const inner = node.children.map(write).join('');
    if (/^t[dh]$/.test(node.name)) return `${inner} `;
    return BLOCKS.test(node.name) || /^(br|li|tr)$/.test(node.name) ? `\n${inner}\n` : inner;
  };
  return write(html)
    .split('\n')
    .map((line) => line.replaceAll(/ +/g, ' ').trim())
    .filter(Boolean)
    .join('\n');
}

/** Returns where its links and pictures lead, which the words alone do not say. */
export function addressesIn(node: Element | string): string[] {
  if (typeof node === 'string' || UNSEEN.has(node.name)) return [];
  const own = node.attributes.href ?? node.attributes.src;
  return [...(own ? [own] : []), ...node.children.flatMap(addressesIn)];
}

export function markdownOf(node: Element | string): string {
  return markup(node).trim();
}

function markup(node: Element | string, parent?: Element): string {
  if (typeof node === 'string') return escapeInline(node.replaceAll(/\s+/g, ' '));
  const { name, attributes } = node;
  if (UNSEEN.has(name)) return '';
  if (name === 'br') return '\\\n';
  if (name === 'pre') return `\n\n${textOf(node).replaceAll(/^/gm, '    ')}\n\n`;
  // A picture becomes a link, so that showing the body fetches nothing.
  if (name === 'img') return attributes.src ? linkTo(attributes.src, escapeInline(attributes.alt || 'picture')) : '';
  const inner = join(node.children.map((child) => markup(child, node)));
  const words = inner.trim().replace(/(?<!\\)\\$/, '');
  if (!words) return inner && ' ';
  if (name === 'li') return `\n${parent?.name === 'ol' ? '1.' : '-'} ${words.replaceAll(/\n+/g, '\n   ')}\n`;
  if (name === 'tr') return `\n${words.replaceAll(/\s+/g, ' ').replace(/ \|$/, '')}  \n`;
  if (/^t[dh]$/.test(name)) return `${words} | `;
  if (/^h[1-6]$/.test(name)) return `\n\n${'#'.repeat(Number(name[1]))} ${words}\n\n`;
  if (BLOCKS.test(name)) return `\n\n${words}\n\n`;
  if (name === 'a' && attributes.href) return inner.replace(words, () => linkTo(attributes.href!, words));
  const mark = MARKS.get(name);
  return mark && !words.includes('\n') ? inner.replace(words, () => mark + words + mark) : inner;
}

/** Where pieces meet, the larger break stands for both, and the file's own indentation goes. */
function join(pieces: string[]): string {
  const joined: string[] = [];
  let gap = '';
  for (const piece of pieces) {
    const words = piece.trim();
    const start = words ? piece.indexOf(words) : piece.length;
    const before = piece.slice(0, start);
    if (breaksIn(before) > breaksIn(gap) || !gap || breaksIn(before) > 1) gap = before;
    if (!words) continue;
    joined.push(gap, words);
    gap = piece.slice(start + words.length);
  }
  return joined.join('') + gap;
}

function breaksIn(space: string): number {
  return space.split('\n').length - 1;
}

function linkTo(address: string, words: string): string {
  return `[${words}](${address.replaceAll(/[\s<>]/g, encodeURIComponent).replaceAll(/[()\\]/g, '\\$&')})`;
}
