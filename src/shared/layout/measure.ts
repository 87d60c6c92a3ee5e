import type { Frame, Size } from './frame.js';
import { textWidth } from './glyphs.js';
import { wrap, wrapFirst } from './wrap.js';

export interface BlockText {
  title: string;
  metaDescription?: string | null;
  /** It is given only when it is shown on the block. */
  body?: string | null;
  variant?: 'default' | 'parent' | 'portal' | 'image';
  width?: number | null;
  height?: number | null;
  /** The height at which the body stops making the block taller. */
  maxHeight?: number | null;
}

interface Font {
  size: number;
  lineHeight: number;
}

interface VariantStyle {
  titleFont: Font;
  minWidth: number;
  /** Room beside the text, for a portal's arrow. */
  iconWidth: number;
  /** Room above the text. */
  pictureHeight: number;
}

export interface TextLine {
  text: string;
  part: 'title' | 'description' | 'body';
  font: Font;
  /** From the top of the block. */
  top: number;
}

/** What goes where inside a block, measured from its top-left corner. */
export interface BlockFace {
  lines: TextLine[];
  /** The room for the lines, inside the padding and clear of any icon or picture. */
  textArea: Frame;
}

const PLAIN: VariantStyle = { titleFont: { size: 14, lineHeight: 20 }, minWidth: 64, iconWidth: 0, pictureHeight: 0 };
const VARIANTS: Record<NonNullable<BlockText['variant']>, VariantStyle> = {
  default: PLAIN,
  parent: { ...PLAIN, titleFont: { size: 18, lineHeight: 26 } },
  portal: { ...PLAIN, minWidth: 84, iconWidth: 20 },
  image: { ...PLAIN, minWidth: 184, pictureHeight: 120 },
};

const DETAIL_FONT: Font = { size: 12, lineHeight: 16 };
const PADDING = { x: 12, y: 8 };
const SECTION_GAP = 4;
const DESCRIPTION_LINES = 2;
const AUTOMATIC_LIMIT: Size = { width: 280, height: 320 };
const CHOSEN_LIMIT: Size = { width: 1600, height: 1600 };

/** Returns the size that the text needs. A chosen width or height is honoured within limits, but never cuts the title. */
export function measure(block: BlockText): Size {
  return fit(block).size;
}

/** Returns the very lines that `measure` made room for, less any that a chosen height cuts off. */
export function typeset(block: BlockText): BlockFace {
  const { titleFont, iconWidth, pictureHeight } = VARIANTS[block.variant ?? 'default'];
  const { size, parts } = fit(block);
  const textArea = {
    x: PADDING.x,
    y: PADDING.y + pictureHeight,
    width: size.width - 2 * PADDING.x - iconWidth,
    height: size.height - 2 * PADDING.y - pictureHeight,
  };
  const lines: TextLine[] = [];
  let top = textArea.y;
  for (const part of ['title', 'description', 'body'] as const) {
    const font = part === 'title' ? titleFont : DETAIL_FONT;
    for (const text of parts[part]) {
      if (top + font.lineHeight <= size.height) lines.push({ text, part, font, top });
      top += font.lineHeight;
    }
    if (parts[part].length > 0) top += SECTION_GAP;
  }
  return { lines, textArea };
}

function fit(block: BlockText): { size: Size; parts: Record<TextLine['part'], string[]> } {
  const { titleFont, minWidth, iconWidth, pictureHeight } = VARIANTS[block.variant ?? 'default'];
  const chosenWidth = block.width == null ? null : clamp(block.width, minWidth, CHOSEN_LIMIT.width);
  const margins = 2 * PADDING.x + iconWidth;
  const lineWidth = (chosenWidth ?? AUTOMATIC_LIMIT.width) - margins;

  const title = wrap(block.title, lineWidth, titleFont.size);
  const titleHeight = 2 * PADDING.y + pictureHeight + title.length * titleFont.lineHeight;

  const description = detailLines(block.metaDescription, lineWidth, DESCRIPTION_LINES);
  const headingHeight = titleHeight + detailHeight(description);

  const tallest = Math.min(block.height ?? block.maxHeight ?? AUTOMATIC_LIMIT.height, CHOSEN_LIMIT.height);
  const bodyLines = Math.floor((tallest - headingHeight - SECTION_GAP) / DETAIL_FONT.lineHeight);
  const body = detailLines(block.body, lineWidth, bodyLines);

  const widestLine = Math.max(widest(title, titleFont), widest([...description, ...body], DETAIL_FONT));
  const size = {
    width: chosenWidth ?? Math.max(minWidth, Math.ceil(widestLine) + margins),
    height:
      block.height == null ? headingHeight + detailHeight(body) : clamp(block.height, titleHeight, CHOSEN_LIMIT.height),
  };
  return { size, parts: { title, description, body } };
}

function detailLines(text: string | null | undefined, lineWidth: number, maxLines: number): string[] {
  if (!text || maxLines <= 0) return [];
  const lines = wrapFirst(maxLines, text, lineWidth, DETAIL_FONT.size);
  return lines.some((line) => line !== '') ? lines : [];
}

function detailHeight(lines: readonly string[]): number {
  return lines.length === 0 ? 0 : SECTION_GAP + lines.length * DETAIL_FONT.lineHeight;
}

function widest(lines: readonly string[], font: Font): number {
  return lines.reduce((most, line) => Math.max(most, textWidth(line, font.size)), 0);
}

/** `least` wins over `most`. */
function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(Math.round(value), most));
}
