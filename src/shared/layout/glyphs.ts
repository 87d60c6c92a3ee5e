/** Widths are whole hundredths of an em, so that sums are exact and text always fits the width measured for it. */
const EM = 100;

export const NARROWEST_GLYPH = 30 / EM;

const EMOJI = /\p{Emoji_Presentation}|\uFE0F/u;
const FULL_WIDTH = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\u3000-\u30FF\uFF01-\uFF60]/u;

/** Estimates for a sans font, on the generous side. The first match wins. */
const WIDTHS: readonly [RegExp, number][] = [
  [EMOJI, 130],
  [FULL_WIDTH, 100],
  [/[ iljI.,:;'!|]/, 30],
  [/[frt()[\]/\\"-]/, 40],
  [/[mwMW@%—…ЖШЩЮжшщю]/, 96],
  [/\p{Lu}/u, 72],
];
const USUAL_WIDTH = 60;

/** A flag, or a character with its accents and joined emoji. */
const GLYPH = /\p{RI}{2}|.(?:\p{M}|\p{Emoji_Modifier}|\u200D\p{Extended_Pictographic})*/gsu;

const ASCII_WIDTHS = Array.from({ length: 128 }, (_, code) => estimateWidth(String.fromCharCode(code)));

export function glyphsOf(text: string): string[] {
  return text.match(GLYPH) ?? [];
}

/** Returns the width in hundredths of an em. */
export function glyphWidth(glyph: string): number {
  return ASCII_WIDTHS[glyph.charCodeAt(0)] ?? estimateWidth(glyph);
}

/** Returns true in scripts that put no spaces between words. */
export function allowsBreakBefore(glyph: string): boolean {
  return glyph.charCodeAt(0) >= ASCII_WIDTHS.length && FULL_WIDTH.test(glyph) && !/\p{P}/u.test(glyph);
}

export function toPixels(width: number, fontSize: number): number {
  return (width * fontSize) / EM;
}

export function textWidth(text: string, fontSize: number): number {
  const width = glyphsOf(text).reduce((sum, glyph) => sum + glyphWidth(glyph), 0);
  return toPixels(width, fontSize);
}

function estimateWidth(glyph: string): number {
  return WIDTHS.find(([pattern]) => pattern.test(glyph))?.[1] ?? USUAL_WIDTH;
}
