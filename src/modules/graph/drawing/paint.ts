import { HUES, type BlockColors } from '../../boards/index.js';

export const PAPER = '#ffffff';
export const INK = '#0f172a';
export const SOFT_INK = '#475569';
const SOLID_LINE = '#94a3b8';
const PLAIN_BORDER = '#cbd5e1';
const TRUNK = '#1e293b';

/** WCAG's least contrast for large text. A chosen colour below it gives way to one that can be read. */
const LEAST_CONTRAST = 3;

export interface Paint {
  fill: string;
  border: string;
  text: string;
  /** For the link from its parent. */
  line: string;
}

/** A `trunk` is a top-level block with children, and a `bough` one of those children or a heading. */
export type Prominence = 'trunk' | 'bough' | 'twig';

/** A drawing is on white, so the light colour of a pair applies. */
export function paintOf(colors: BlockColors, prominence: Prominence): Paint {
  const surface = surfaceOf(colors.bgColorLight ?? colors.bgColor, prominence);
  const chosen = colors.colorLight ?? colors.color;
  if (chosen && contrast(toHex(chosen), surface.fill) >= LEAST_CONTRAST) return { ...surface, text: toHex(chosen) };
  return { ...surface, text: contrast(INK, surface.fill) > contrast(PAPER, surface.fill) ? INK : PAPER };
}

/** A named colour is a hue, in full on prominent blocks and as a tint on the rest. Hex is used as it is. */
function surfaceOf(color: string | null | undefined, prominence: Prominence): Omit<Paint, 'text'> {
  if (!color) {
    if (prominence === 'trunk') return { fill: TRUNK, border: TRUNK, line: SOLID_LINE };
    return {
      fill: prominence === 'bough' ? mix(SOLID_LINE, PAPER, 0.2) : PAPER,
      border: PLAIN_BORDER,
      line: SOLID_LINE,
    };
  }
  const hex = toHex(color);
  if (color.startsWith('#')) return { fill: hex, border: mix(hex, INK, 0.8), line: mix(hex, INK, 0.75) };
  if (prominence !== 'twig') return { fill: hex, border: hex, line: hex };
  return { fill: mix(hex, PAPER, 0.12), border: mix(hex, PAPER, 0.5), line: mix(hex, PAPER, 0.7) };
}

/** Any colour that a map accepts, as the opaque #rrggbb that it shows as on paper. */
export function toHex(color: string): string {
  if (!color.startsWith('#')) return HUES[color.toLowerCase()] ?? SOFT_INK;
  const full = color.length <= 5 ? color.replaceAll(/\w/g, '$&$&') : color;
  return mix(full, PAPER, Number.parseInt(full.slice(7) || 'ff', 16) / 255);
}

export function mix(color: string, base: string, share: number): string {
  const under = channelsOf(base);
  const mixed = channelsOf(color).map((channel, index) => Math.round(channel * share + under[index]! * (1 - share)));
  return `#${Buffer.from(mixed).toString('hex')}`;
}

export function contrast(a: string, b: string): number {
  const [one, other] = [luminanceOf(a) + 0.05, luminanceOf(b) + 0.05];
  return Math.max(one / other, other / one);
}

function luminanceOf(color: string): number {
  const [red, green, blue] = channelsOf(color)
    .map((channel) => channel / 255)
    .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red! + 0.7152 * green! + 0.0722 * blue!;
}

function channelsOf(color: string): number[] {
  return [...Buffer.from(color.slice(1, 7), 'hex')];
}
