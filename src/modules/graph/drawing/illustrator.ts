import { Injectable, Logger } from '@nestjs/common';
import { count, Refusal } from '../../../core/index.js';
import type { Size } from '../../../shared/layout/index.js';
import type { BlockLook } from '../../boards/index.js';
import { topmost } from '../topmost.js';
import { pageAround } from './page.js';
import { needsSystemFonts, rasterize } from './rasterize.js';
import { Scene, type Drawable } from './scene.js';

const MAX_BLOCKS = 5000;
const MAX_CROSS_LINKS = 5000;
const PNG = { scale: 2, longestSide: 4096, pixels: 8_000_000 };
/** Below this, a title is under five pixels tall. */
const LEGIBLE_SCALE = 1 / 3;
const TOO_SMALL_TO_READ =
  'The map is too large for text to be read in one PNG, so it has none. Draw a part, with branchOf, or ask for svg.';
const MAY_LACK_GLYPHS = 'Some characters depend on the fonts of the server. If they show as boxes, ask for svg.';

export interface Drawing {
  /** Markup, or a PNG in base64. */
  content: string;
  notices: string[];
}

@Injectable()
export class Illustrator {
  private readonly logger = new Logger(Illustrator.name);
  private lastInLine: Promise<unknown> = Promise.resolve();

  async draw(map: Drawable, looks: ReadonlyMap<string, BlockLook>, format: 'svg' | 'html' | 'png'): Promise<Drawing> {
    const part = drawablePartOf(map);
    const notices = noticesOn(part, map);
    const scene = new Scene(part, looks);
    if (format === 'svg') return { content: scene.toSvg(), notices };
    if (format === 'html') return { content: pageAround(scene.toSvg(), map.board.name), notices };

    const scale = pngScaleFor(scene.bounds);
    const details = scale >= LEGIBLE_SCALE;
    const scaled = (length: number): number => Math.max(1, Math.floor(length * scale));
    const svg = scene.toSvg({ width: scaled(scene.bounds.width), height: scaled(scene.bounds.height) }, { details });
    if (!details) notices.push(TOO_SMALL_TO_READ);
    else if (needsSystemFonts(svg)) notices.push(MAY_LACK_GLYPHS);
    return { content: (await this.rasterizeInTurn(svg)).toString('base64'), notices };
  }

  /** Drawings are rendered one at a time, so that many callers at once cannot use up the machine's memory. */
  private rasterizeInTurn(svg: string): Promise<Buffer> {
    const turn = this.lastInLine.then(() => rasterize(svg));
    this.lastInLine = turn.catch((error: unknown) => this.logger.warn(`A PNG was not rendered: ${String(error)}`));
    return turn.catch(() => {
      throw new Refusal(
        'unavailable',
        'The PNG could not be rendered. Set `format` to svg, or draw a part with `branchOf`.',
      );
    });
  }
}

/** Solid links come first, so that cross links are routed around them and drawn over them. */
function drawablePartOf(map: Drawable): Drawable {
  const blocks = topmost(map.blocks, MAX_BLOCKS);
  const ids = new Set(blocks.map((block) => block.id));
  const links = map.links.filter(({ source, target }) => ids.has(source) && ids.has(target));
  const crossLinks = links.filter(({ kind }) => kind === 'goal').slice(0, MAX_CROSS_LINKS);
  return { board: map.board, blocks, links: [...links.filter(({ kind }) => kind !== 'goal'), ...crossLinks] };
}

function noticesOn(part: Drawable, whole: Drawable): string[] {
  const [blocks, links] = [whole.blocks.length - part.blocks.length, whole.links.length - part.links.length];
  if (blocks + links === 0) return [];
  return [`The drawing leaves out ${count(blocks, 'block')} and ${count(links, 'link')}. Draw a part, with branchOf.`];
}

function pngScaleFor({ width, height }: Size): number {
  return Math.min(PNG.scale, PNG.longestSide / Math.max(width, height), Math.sqrt(PNG.pixels / (width * height)));
}
