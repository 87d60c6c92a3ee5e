import type { DocumentNode, FlatDocument } from '../../../boards/index.js';
import { escapeXml } from '../../../graph/index.js';
import { levelsOf } from './levels.js';

/** Outliners may put HTML in a node's `text`, with nothing to say that they did. */
export function looksLikeHtml(text: string): boolean {
  return /<\/(a|b|i|u|s|em|strong|code|span|mark|time|p)>|<(br ?\/?>|img )|&(amp|lt|gt|quot|nbsp|#\d+);/i.test(text);
}

export function toOpml({ name, desc, nodes }: FlatDocument): string {
  const levels = levelsOf(nodes);
  const outlines = nodes.flatMap((node, index) => {
    const [level, next] = [levels[index]!, levels[index + 1] ?? 0];
    const opening = `${indent(level)}<outline ${attributesOf(node)}${next > level ? '>' : '/>'}`;
    const closings = Array.from({ length: level - next }, (_, up) => `${indent(level - up - 1)}</outline>`);
    return [opening, ...closings];
  });
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<opml version="2.0">',
    '  <head>',
    `    <title>${escapeXml(name)}</title>`,
    ...(desc ? [`    <description>${escapeXml(desc)}</description>`] : []),
    '  </head>',
    '  <body>',
    ...outlines,
    '  </body>',
    '</opml>\n',
  ].join('\n');
}

function indent(level: number): string {
  return '  '.repeat(level + 2);
}

function attributesOf({ title, metaDescription, content }: DocumentNode): string {
  const text = looksLikeHtml(title) ? escapeXml(title) : title;
  return Object.entries({ text, description: metaDescription, _note: content })
    .flatMap(([name, value]) => (value ? `${name}="${escapeAttribute(value)}"` : []))
    .join(' ');
}

/** A parser turns the bare line breaks and tabs of an attribute into spaces. */
function escapeAttribute(value: string): string {
  return escapeXml(value).replaceAll(/[\t\n\r]/g, (space) => `&#${space.codePointAt(0)};`);
}
