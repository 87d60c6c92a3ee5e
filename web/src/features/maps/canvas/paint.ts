import { HUES } from './layout';

const LIGHT = { paper: '#ffffff', trunk: '#1e293b', border: '#cbd5e1', line: '#94a3b8', tint: 0.12 };
const DARK = { paper: '#16171b', trunk: '#e2e8f0', border: '#454a57', line: '#6b7689', tint: 0.2 };
const INKS = ['#0f172a', '#ffffff', '#000000'];
/** WCAG's least contrast for small text. */
const READABLE = 4.5;

export interface Paint {
  fill: string;
  border: string;
  text: string;
  /** For the link from its parent. */
  line: string;
}

export type Prominence = 'trunk' | 'bough' | 'twig';

/** In the light theme, the colours of the server's drawings. Text that could not be read gives way to plain ink. */
export function paintOf(
  background: string | null,
  text: string | null,
  prominence: Prominence,
  isDark: boolean,
): Paint {
  const surface = surfaceOf(background, prominence, isDark);
  const inks = text ? [toHex(text, isDark), ...INKS] : INKS;
  return { ...surface, text: inks.find((ink) => contrast(ink, surface.fill) >= READABLE)! };
}

function surfaceOf(color: string | null, prominence: Prominence, isDark: boolean): Omit<Paint, 'text'> {
  const { paper, trunk, border, line, tint } = isDark ? DARK : LIGHT;
  if (!color && prominence === 'trunk') return { fill: trunk, border: trunk, line };
  if (!color) return { fill: prominence === 'bough' ? blend(line, paper, 0.2) : paper, border, line };
  const hue = toHex(color, isDark);
  const ink = INKS[isDark ? 1 : 0]!;
  if (color.startsWith('#')) return { fill: hue, border: blend(hue, ink, 0.8), line: blend(hue, ink, 0.75) };
  if (prominence !== 'twig') return { fill: hue, border: hue, line: hue };
  return {
    fill: blend(hue, paper, tint),
    border: blend(hue, paper, isDark ? 0.7 : 0.5),
    line: isDark ? hue : blend(hue, paper, 0.7),
  };
}

export function toHex(color: string, isDark: boolean): string {
  if (!color.startsWith('#')) return HUES[color.toLowerCase()] ?? HUES.slate!;
  const long = color.length > 5 ? color : color.replaceAll(/\w/g, '$&$&');
  return blend(long, (isDark ? DARK : LIGHT).paper, (bytesOf(long)[3] ?? 255) / 255);
}

const bytesOf = (hex: string): number[] => hex.match(/\w\w/g)!.map((pair) => Number.parseInt(pair, 16));

function blend(over: string, under: string, share: number): string {
  const top = bytesOf(over);
  const bytes = bytesOf(under).map((byte, index) => Math.round(top[index]! * share + byte * (1 - share)));
  return `#${bytes.map((byte) => byte.toString(16).padStart(2, '0')).join('')}`;
}

export function contrast(one: string, other: string): number {
  const ratio = (luminance(one) + 0.05) / (luminance(other) + 0.05);
  return Math.max(ratio, 1 / ratio);
}

function luminance(hex: string): number {
  const linear = bytesOf(hex).map((byte) => (byte <= 10 ? byte / 3294.6 : ((byte / 255 + 0.055) / 1.055) ** 2.4));
  return [0.2126, 0.7152, 0.0722].reduce((sum, weight, index) => sum + weight * linear[index]!, 0);
}
