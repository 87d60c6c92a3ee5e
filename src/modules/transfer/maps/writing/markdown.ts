import { groupBy } from '../../../../core/index.js';
import type { FlatDocument } from '../../../boards/index.js';
import { levelsOf } from './levels.js';

/** Returns text that can stand within a line of markdown. */
export function escapeInline(text: string): string {
  return text.replaceAll(/[\\`*_[\]<~|$]|&(?=#?\w+;)/g, '\\$&');
}

/** Returns text that can begin a line of markdown. */
export function escapeLine(text: string): string {
  return escapeInline(text.replaceAll(/[\n\r]+/g, ' ').trim())
    .replace(/^[-+#>=]/, '\\$&')
    .replace(/^(\d+)([.)])(?=\s|$)/, '$1\\$2');
}

/** Returns one nested list. Bodies are quoted, so that a list or heading in one cannot pass for part of the map. */
export function toMarkdown({ name, desc, nodes, edges }: FlatDocument): string {
  const titles = new Map(nodes.map(({ id, title }) => [id, title]));
  const linksFrom = groupBy(edges, ({ source }) => source);
  const levels = levelsOf(nodes);
  const items = nodes.flatMap(({ id, title, metaDescription, content }, index) => {
    const indent = '  '.repeat(levels[index]!);
    const links = linksFrom.get(id)?.map(({ target, label }) => `→ ${titles.get(target)}${label ? `: ${label}` : ''}`);
    const parts = [metaDescription && escapeLine(metaDescription), content, ...(links ?? []).map(escapeLine)];
    const body = parts.filter(Boolean).join('\n\n');
    const quoted = body ? body.split(/\r\n?|\n/).map((line) => `${indent}  >${line && ' '}${line}`) : [];
    return [`${indent}- ${escapeLine(title)}`, ...quoted];
  });
  const frontMatter = [`title: ${JSON.stringify(name)}`, ...(desc ? [`description: ${JSON.stringify(desc)}`] : [])];
  return ['---', ...frontMatter, '---', '', ...items, ''].join('\n');
}
