import { tokenize } from './tokens.js';

const LENGTH = 240;
/** How much to show before the first matching word. */
const LEAD = 40;

/** Returns the part of the text with the most distinct query terms, or if it has none, the part at `fallbackStart`. */
export function snippetOf(text: string, terms: readonly string[], fallbackStart = 0): string {
  if (text.length <= LENGTH) return oneLine(text);
  const wanted = new Set(terms);
  const matches = tokenize(text).filter((token) => wanted.has(token.term));
  let best = { at: Math.min(fallbackStart, text.length - 1), terms: 0 };
  for (const [first, { at }] of matches.entries()) {
    const seen = new Set<string>();
    for (let next = first; next < matches.length && matches[next]!.at < at + LENGTH - 2 * LEAD; next++)
      seen.add(matches[next]!.term);
    if (seen.size > best.terms) best = { at: Math.max(0, at - LEAD), terms: seen.size };
    if (best.terms === wanted.size) break;
  }
  const [cutBefore, cutAfter] = [best.at > 0, best.at + LENGTH < text.length];
  let shown = text.slice(best.at, best.at + LENGTH).toWellFormed();
  // Half a word at either end is dropped, where there are spaces to tell by.
  if (cutBefore && best.terms > 0) shown = shown.replace(/^\S{0,20}\s/, '');
  if (cutAfter) shown = shown.replace(/\s\S{0,20}$/, '');
  return `${cutBefore ? '…' : ''}${oneLine(shown)}${cutAfter ? '…' : ''}`;
}

function oneLine(text: string): string {
  return text.replaceAll(/\s+/g, ' ').trim();
}
