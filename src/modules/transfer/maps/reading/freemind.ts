import { directionOf } from './arrows.js';
import { colorOf, type Draft, type DraftNode } from './draft.js';
import { addressesIn, markdownOf, parseHtml, plainTextOf } from './rich-text.js';
import { listOf, splitFirstLine } from './text.js';
import { elementsOf, parseXml, textOf, type Element } from './xml.js';

/** Hooks that hold only settings of the editor. */
const SETTINGS = /MapStyle|Automatic|FreeNode|SummaryNode|FirstGroupNode|AlwaysUnfolded|ConditionalStyles/;

export function readFreeMind(text: string, draft: Draft): void {
  const root = parseXml(text, { root: 'map', block: 'node' }, draft);
  for (const element of elementsOf(root, 'node')) readNode(element, undefined, draft);
}

function readNode(element: Element, parent: DraftNode | undefined, draft: Draft): void {
  const { attributes, line } = element;
  const [title, ...rest] = wordsOf(element, draft);
  // Pasting in old versions could repeat an id. Links then lead to the first.
  const name = attributes.id && !draft.find(attributes.id) ? attributes.id : `node ${draft.nodes.length + 1}`;
  const body = [...rest, ...notesOf(element), listOf(fieldsOf(element))];
  const colors = { color: colorOf(attributes.color), bgColor: colorOf(attributes.background_color) };
  const node = draft.add({ line, parent, title, body, ...colors }, name);
  readLinks(element, name, draft);
  if (attributes.created || elementsOf(element).some((child) => /^(font|cloud|edge)$/.test(child.name))) {
    draft.remarkOnce('Fonts, clouds, line styles and the times at which nodes were edited are left out.');
  }
  if (attributes.encrypted_content) draft.tally.remark(line, 'An encrypted branch is kept in the body, as it is.');
  for (const child of elementsOf(element, 'node')) readNode(child, node, draft);
}

/** Returns the title, and whatever else the node itself shows. A clone in Freeplane has only the id of its original. */
function wordsOf(element: Element, draft: Draft): [string, ...string[]] {
  const { text, localized_text: localized, content_id: content, tree_id: tree } = element.attributes;
  const original = draft.find(content ?? tree);
  if (original && !text) return [original.title, 'A clone of another node with this title.'];
  const plain = text ?? localized ?? '';
  const rich = elementsOf(element, 'richcontent').find(isNodeText);
  const html = rich ?? (/^\s*<html/i.test(plain) ? parseHtml(plain, element.line) : undefined);
  if (html) return [...splitFirstLine(plainTextOf(html) || plain.replace(/^\s*<html.*/is, '')), ...addressesIn(html)];
  // A short text is broken into lines only to shape its bubble.
  return plain.length <= 100 && !plain.includes('\n\n') ? [plain] : splitFirstLine(plain);
}

function isNodeText({ attributes }: Element): boolean {
  return (attributes.type ?? 'NODE').toUpperCase() === 'NODE';
}

/** Returns the details and notes. Those in markdown or LaTeX, and those of FreeMind 0.8, are in a <text>. */
function notesOf(element: Element): string[] {
  const rich = elementsOf(element, 'richcontent').filter((content) => !isNodeText(content));
  const hooks = elementsOf(element, 'hook').flatMap((hook) => elementsOf(hook, 'text'));
  return [...rich.map((content) => elementsOf(content, 'text')[0] ?? content), ...hooks].map((note) =>
    note.name === 'text' ? textOf(note).trim() : markdownOf(note),
  );
}

function fieldsOf(element: Element): [string, unknown][] {
  const { link, tags, alias, encrypted_content: encrypted } = element.attributes;
  const own = Object.entries({ link: link?.startsWith('#') ? undefined : link, tags, alias, encrypted });
  const nested = elementsOf(element).flatMap((child): [string, unknown][] => {
    const { name = '', ...values } = child.attributes;
    if (child.name === 'attribute') return [[name, values.value || '(empty)']];
    if (child.name === 'icon') return [['icon', values.builtin]];
    if (child.name !== 'hook' || SETTINGS.test(name)) return [];
    const parameters = elementsOf(child, 'parameters')[0]?.attributes;
    return [[name, values.uri ?? values.equation ?? parameters]];
  });
  return [...own, ...nested];
}

function readLinks(element: Element, source: string, draft: Draft): void {
  const { link } = element.attributes;
  if (link?.startsWith('#')) {
    draft.link({ line: element.line, source, target: link.slice(1), direction: 'end', isSolid: false });
  }
  for (const { attributes, line } of elementsOf(element, 'arrowlink')) {
    const { destination: target = '', startarrow = 'none', endarrow = 'default', color } = attributes;
    const label = [attributes.source_label, attributes.middle_label, attributes.target_label].filter(Boolean);
    const direction = directionOf(startarrow, endarrow);
    draft.link({ line, source, target, label: label.join(' / '), color: colorOf(color), direction, isSolid: false });
  }
}
