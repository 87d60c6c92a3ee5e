import MarkdownIt from 'markdown-it';
import { LONGEST } from './text.js';

const markdown = new MarkdownIt();

/** Returns a line of markdown as the plain text of a title, and where its links lead. */
export function titleOf(line: string): { title: string; addresses: string[] } {
  // It is longer than a title with every character escaped, so it goes to the body as it is.
  if (line.length > 4 * LONGEST.title) return { title: line, addresses: [] };
  const tokens = markdown.parseInline(line, {})[0]?.children ?? [];
  return {
    title: tokens.map(({ type, content }) => (type.endsWith('break') ? ' ' : content)).join(''),
    addresses: tokens.flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? []).map(String),
  };
}
