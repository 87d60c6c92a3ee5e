// How a block's colour becomes paint. The server's drawings and the web app's canvas share it.
import { HUES } from './hues.js';

export interface Theme {
  paper: string;
  ink: string;
  trunk: string;
  border: string;
  line: string;
  /** How much of its hue each part of a twig takes. */
  tints: Surface<number>;
}

export const LIGHT: Theme = {
  paper: '#ffffff',
  ink: '#0f172a',
  trunk: '#1e293b',
  border: '#cbd5e1',
  line: '#94a3b8',
  tints: { fill: 0.12, border: 0.5, line: 0.7 },
};
export const DARK: Theme = {
  paper: '#16171b',
  ink: '#ffffff',
  trunk: '#e2e8f0',
  border: '#454a57',
  line: '#6b7689',
  tints: { fill: 0.2, border: 0.7, line: 1 },
};

interface Surface<Value = string> {
  fill: Value;
  border: Value;
  /** For the link from its parent. */
  line: Value;
}

export interface Paint extends Surface {
  text: string;
}

/** A `trunk` is a top-level block with children, and a `bough` one of those children or a heading. */
export type Prominence = 'trunk' | 'bough' | 'twig';

/** A named colour is a hue, in full on prominent blocks and as a tint on the rest. Hex is used as it is. */
export function surfaceOf(color: string | null | undefined, prominence: Prominence, theme: Theme = LIGHT): Surface {
  const { paper, ink, trunk, border, line, tints } = theme;
  if (!color && prominence === 'trunk') return { fill: trunk, border: trunk, line };
  if (!color) return { fill: prominence === 'bough' ? mix(line, paper, 0.2) : paper, border, line };
  const hex = toHex(color, theme);
  if (color.startsWith('#')) return { fill: hex, border: mix(hex, ink, 0.8), line: mix(hex, ink, 0.75) };
  if (prominence !== 'twig') return { fill: hex, border: hex, line: hex };
  return {
    fill: mix(hex, paper, tints.fill),
    border: mix(hex, paper, tints.border),
    line: mix(hex, paper, tints.line),
  };
}

/** Returns any colour that a map accepts, as the opaque #rrggbb that it shows as on the theme's paper. */
export function toHex(color: string, { paper }: Theme = LIGHT): string {
  if (!color.startsWith('#')) return HUES[color.toLowerCase()] ?? HUES.slate!;
  const long = color.length > 5 ? color : color.replaceAll(/\w/g, '$&$&');
  return mix(long, paper, (bytesOf(long)[3] ?? 255) / 255);
}

export function mix(over: string, under: string, share: number): string {
  const top = bytesOf(over);
  const bytes = bytesOf(under).map((byte, index) => Math.round(top[index]! * share + byte * (1 - share)));
  return `#${bytes.map((byte) => byte.toString(16).padStart(2, '0')).join('')}`;
}

/** Returns the contrast as WCAG defines it, from 1 to 21. */
export function contrast(one: string, other: string): number {
  const ratio = (luminanceOf(one) + 0.05) / (luminanceOf(other) + 0.05);
  return Math.max(ratio, 1 / ratio);
}

function luminanceOf(hex: string): number {
  const [red, green, blue] = bytesOf(hex)
    .map((byte) => byte / 255)
    .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red! + 0.7152 * green! + 0.0722 * blue!;
}

function bytesOf(hex: string): number[] {
  return hex.match(/\w\w/g)!.map((pair) => Number.parseInt(pair, 16));
}
