import { allowsBreakBefore, glyphsOf, glyphWidth, NARROWEST_GLYPH, toPixels } from './glyphs.js';

/**
 * Breaks text into lines of at most `maxWidth` pixels. Line breaks are kept, other white space collapses, and a word
 * too long for a line is broken. Empty text is one empty line.
 */
export function wrap(text: string, maxWidth: number, fontSize: number): string[] {
  return [...linesOf(text, maxWidth, fontSize)];
}

/** Returns the first `maxLines` of `wrap`, reading no more of the text than that many lines can hold. */
export function wrapFirst(maxLines: number, text: string, maxWidth: number, fontSize: number): string[] {
  const longestLine = Math.ceil(maxWidth / (NARROWEST_GLYPH * fontSize)) + 1;
  const lines: string[] = [];
  for (const line of linesOf(text.slice(0, maxLines * longestLine).trim(), maxWidth, fontSize)) {
    if (lines.length === maxLines) break;
    lines.push(line);
  }
  return lines;
}

function* linesOf(text: string, maxWidth: number, fontSize: number): Generator<string> {
  for (const paragraph of text.split(/\r\n?|\n/)) {
    const glyphs = glyphsOf(paragraph.replace(/\s+/g, ' ').trim());
    let start = 0;
    do {
      const end = endOfLine(glyphs, start, maxWidth, fontSize);
      yield glyphs.slice(start, end).join('');
      start = glyphs[end] === ' ' ? end + 1 : end;
    } while (start < glyphs.length);
  }
}

/** A line takes at least one glyph, however narrow it is. */
function endOfLine(glyphs: readonly string[], start: number, maxWidth: number, fontSize: number): number {
  let width = 0;
  let lastBreak: number | undefined;
  for (let index = start; index < glyphs.length; index++) {
    const glyph = glyphs[index]!;
    width += glyphWidth(glyph);
    if (index === start) continue;
    if (glyph === ' ' || (glyphs[index - 1] !== ' ' && allowsBreakBefore(glyph))) lastBreak = index;
    if (toPixels(width, fontSize) > maxWidth) return lastBreak ?? index;
  }
  return glyphs.length;
}
