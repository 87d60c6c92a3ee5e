import { decodeHTMLStrict } from 'entities';
import sax from 'sax';
import { quote } from '../../../../core/index.js';
import { MAX_BLOCKS, MAX_DEPTH } from '../../../boards/index.js';
import { fault } from '../../importing/source.js';
import { tooDeep, tooMany, type Draft } from './draft.js';

/** Leaves room for rich text inside the deepest node. */
export const MAX_NESTING = MAX_DEPTH + 100;
const MAX_ELEMENTS = 50 * MAX_BLOCKS;
const LAST_CODE_POINT = 0x10_ff_ff;

export interface Element {
  /** It is in lower case, as are the names of its attributes. */
  name: string;
  attributes: Record<string, string | undefined>;
  children: (Element | string)[];
  line: number;
}

export function elementsOf(parent: Element | undefined, name?: string): Element[] {
  const elements = parent?.children.filter((child) => typeof child !== 'string') ?? [];
  return name === undefined ? elements : elements.filter((child) => child.name === name);
}

export function textOf(node: Element | string): string {
  return typeof node === 'string' ? node : node.children.map(textOf).join('');
}

/** Returns the root element. `names.block` is the element that becomes a block, of which there may be only so many. */
export function parseXml(text: string, names: { root: string; block: string }, draft: Draft): Element {
  const document: Element = { name: '', attributes: {}, children: [], line: 1 };
  const open = [document];
  const seen = { elements: 0, blocks: 0 };
  const parser = sax.parser(true);
  const append = (child: Element | string): void => void open.at(-1)!.children.push(child);
  const handlers: Partial<sax.SAXParser> = {
    onopentag({ name, attributes }) {
      const entries = Object.entries(attributes).map(([key, value]) => [key.toLowerCase(), resolve(value)]);
      const line = parser.line + 1;
      const element = { name: name.toLowerCase(), attributes: Object.fromEntries(entries), children: [], line };
      append(element);
      if (open.push(element) > MAX_NESTING) throw tooDeep(line);
      if (element.name === names.block && ++seen.blocks > MAX_BLOCKS) throw tooMany('block');
      if (++seen.elements > MAX_ELEMENTS) throw fault(line, 'It has too much markup for one map. Split it.');
    },
    onclosetag: () => void open.pop(),
    ontext: (content) => append(resolve(content)),
    oncdata: (content) => append(content.replaceAll('&amp;', '&')),
    ondoctype(doctype) {
      if (doctype.includes('<!ENTITY')) draft.remarkOnce('The entities that the file declares are not expanded.');
    },
    onerror({ message }) {
      const problem = message.split('\n')[0]!.slice(0, 100).replace(/\.$/, '');
      throw fault(parser.line + 1, `It is not well-formed XML: ${problem}. Mend it, or export it again.`);
    },
  };
  // The parser is shown no reference at all: it can expand none, and the bare "&" of many exports does not stop it.
  Object.assign(parser, handlers).write(text.replaceAll('&', '&amp;')).close();
  return onlyRoot(document, names.root);
}

function onlyRoot(document: Element, name: string): Element {
  const [root, second] = elementsOf(document);
  if (second) throw fault(second.line, 'A second document begins here. Put each in a file of its own.');
  if (root?.name === name) return root;
  throw fault(root?.line, `It should begin with <${name}>${root ? `, not ${quote(root.name)}` : ''}.`);
}

/** Decodes only numbers and HTML's names. FreeMind writes an emoji as two references, one for each surrogate. */
function resolve(text: string): string {
  return text.replaceAll(/&(?:#(x[\da-f]+|\d+)|\w+);/gi, (reference, digits?: string) => {
    if (digits === undefined) return decodeHTMLStrict(reference);
    const code = Number(`0${digits}`);
    return code <= LAST_CODE_POINT ? String.fromCodePoint(code) : reference;
  });
}
