import type { FlatDocument } from '../../../boards/index.js';
import { linksOf, type Link } from './links.js';

/** Writes a flowchart, since Mermaid's mindmap has one root and no cross links. */
export function toMermaid(document: FlatDocument): string {
  const names = new Map(document.nodes.map(({ id }, index) => [id, `n${index + 1}`]));
  const nodes = document.nodes.map(({ id, title }) => `  ${names.get(id)}[${quoted(title)}]`);
  const links = linksOf(document).map((link) => {
    const [from, to] = link.direction === 'start' ? [link.target, link.source] : [link.source, link.target];
    return `  ${names.get(from)} ${arrowOf(link)}${link.label ? `|${quoted(link.label)}|` : ''} ${names.get(to)}`;
  });
  return ['flowchart LR', ...nodes, ...links, ''].join('\n');
}

function arrowOf({ direction, isSolid }: Link): string {
  if (!direction || direction === 'none') return isSolid ? '---' : '-.-';
  return `${direction === 'both' ? '<' : ''}${isSolid ? '-->' : '-.->'}`;
}

/**
 * Even between quotes, Mermaid reads HTML, markdown, icons, directives and "direction TB", so all but plain words go
 * as character codes. Its own marks for those codes begin with "ﬂ" and "¶".
 */
function quoted(text: string): string {
  const special = /[^\p{L}\p{M}\p{N}\p{Emoji_Presentation} ,.?!'/-]|ﬂ|^-|(?<=^\d+)\.|(?<=direction) /gu;
  return `"${text.replaceAll(special, (character) => `#${character.codePointAt(0)};`)}"`;
}
