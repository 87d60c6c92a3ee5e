import { contrast, DARK, LIGHT, surfaceOf, toHex, type Paint, type Prominence } from './layout';

const INKS = [LIGHT.ink, DARK.ink, '#000000'];
/** WCAG's least contrast for small text. */
const READABLE = 4.5;

/** Text that could not be read gives way to plain ink. */
export function paintOf(
  background: string | null,
  text: string | null,
  prominence: Prominence,
  isDark: boolean,
): Paint {
  const surface = surfaceOf(background, prominence, isDark ? DARK : LIGHT);
  const inks = text ? [hexOf(text, isDark), ...INKS] : INKS;
  return { ...surface, text: inks.find((ink) => contrast(ink, surface.fill) >= READABLE)! };
}

export function hexOf(color: string, isDark: boolean): string {
  return toHex(color, isDark ? DARK : LIGHT);
}
