import { contrast, LIGHT, surfaceOf, toHex, type Paint, type Prominence } from '../../../shared/surfaces.js';
import type { BlockColors } from '../../boards/index.js';

export const { paper: PAPER, ink: INK } = LIGHT;
export const SOFT_INK = '#475569';

/** WCAG's least contrast for large text. A chosen colour below it gives way to one that can be read. */
const LEAST_CONTRAST = 3;

/** A drawing is on white, so the light colour of a pair applies. */
export function paintOf(colors: BlockColors, prominence: Prominence): Paint {
  const surface = surfaceOf(colors.bgColorLight ?? colors.bgColor, prominence);
  const chosen = colors.colorLight ?? colors.color;
  if (chosen && contrast(toHex(chosen), surface.fill) >= LEAST_CONTRAST) return { ...surface, text: toHex(chosen) };
  return { ...surface, text: contrast(INK, surface.fill) > contrast(PAPER, surface.fill) ? INK : PAPER };
}
