import { fault } from '../../importing/source.js';
import { looksLikeHtml } from '../writing/opml.js';
import type { Draft, DraftNode } from './draft.js';
import { addressesIn, parseHtml, plainTextOf } from './rich-text.js';
import { listOf, LONGEST, oneLine, splitFirstLine } from './text.js';
import { elementsOf, parseXml, textOf, type Element } from './xml.js';

/** What an outliner notes about the file and its window. */
const BOOKKEEPING = /^(date(created|modified)|expansionstate|vertscrollstate|window\w+|lastcursor|flpublic|docs)$/;

export function readOpml(text: string, draft: Draft): void {
  const root = parseXml(text, { root: 'opml', block: 'outline' }, draft);
  if (elementsOf(root, 'body').length === 0) throw fault(root.line, 'It has no <body>, where the outline belongs.');
  readHead(elementsOf(root, 'head')[0], draft);
  for (const element of elementsOf(root)) readOutlines(element, undefined, draft);
}

function readHead(head: Element | undefined, draft: Draft): void {
  const fields = elementsOf(head).map((field) => [field.name, textOf(field).trim()] as const);
  const { title, description, ...others } = Object.fromEntries(fields);
  const kept = Object.entries(others).filter(([name, value]) => value && !BOOKKEEPING.test(name));
  draft.name = title;
  draft.description = [description, ...kept.map((field) => field.join(': '))].filter(Boolean).join('; ');
}

function readOutlines(element: Element, parent: DraftNode | undefined, draft: Draft): void {
  const node = element.name === 'outline' ? draft.add({ ...nodeOf(element, draft), parent }) : parent;
  for (const child of element.children) {
    if (typeof child === 'string') node?.body.push(child.trim());
    else readOutlines(child, node, draft);
  }
}

function nodeOf({ attributes, line }: Element, draft: Draft): DraftNode {
  const { text, title, _note: note, created, description = '', ...others } = attributes;
  if (created) draft.remarkOnce('The times at which nodes were created are left out.');
  const written = text || title || '';
  const html = looksLikeHtml(written) ? parseHtml(written, line) : undefined;
  const [first, rest] = splitFirstLine(html ? plainTextOf(html) : written);
  const fits = description.length <= LONGEST.description;
  const homeless = { title: title === written ? undefined : title, description: fits ? '' : description, ...others };
  return {
    line,
    title: first,
    metaDescription: (fits && oneLine(description)) || undefined,
    body: [rest, note, ...(html ? addressesIn(html) : []), listOf(Object.entries(homeless))],
  };
}
