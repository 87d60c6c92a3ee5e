import { toHex } from '../../../../shared/surfaces.js';
import type { DocumentNode, FlatDocument } from '../../../boards/index.js';
import { linksOf, type Link } from './links.js';
import { escapeLine } from './markdown.js';

/** The colours that JSON Canvas numbers from 1. */
export const CANVAS_PRESETS = ['red', 'orange', 'yellow', 'green', 'cyan', 'purple'];

export function toCanvas(document: FlatDocument): string {
  const byId = new Map(document.nodes.map((node) => [node.id, node]));
  const edges = linksOf(document).map((link) => edgeOf(link, byId.get(link.source)!, byId.get(link.target)!));
  return `${JSON.stringify({ nodes: document.nodes.map(nodeOf), edges }, null, '\t')}\n`;
}

function nodeOf(node: DocumentNode): object {
  const { id, title, metaDescription, content, positionX = 0, positionY = 0, width, height } = node;
  const text = [escapeLine(title), metaDescription && escapeLine(metaDescription), content].filter(Boolean);
  const frame = { x: Math.round(positionX), y: Math.round(positionY), width, height };
  return { id, type: 'text', text: text.join('\n\n'), ...frame, color: colorOf(node.bgColorLight ?? node.bgColor) };
}

/** The format has no dashed line. `styleAttributes` is how Obsidian's Advanced Canvas adds one, and others ignore it. */
function edgeOf({ label, color, direction, isSolid }: Link, from: DocumentNode, to: DocumentNode): object {
  const [fromSide, toSide] = sidesOf(from, to);
  const headAt = (end: string): string => (direction === end || direction === 'both' ? 'arrow' : 'none');
  return {
    id: `${from.id}-${to.id}`,
    fromNode: from.id,
    fromSide,
    fromEnd: headAt('start'),
    toNode: to.id,
    toSide,
    toEnd: headAt('end'),
    label,
    color: colorOf(color),
    styleAttributes: isSolid ? undefined : { path: 'short-dashed' },
  };
}

function sidesOf(from: DocumentNode, to: DocumentNode): [string, string] {
  if (to.positionX! >= from.positionX! + from.width!) return ['right', 'left'];
  if (from.positionX! >= to.positionX! + to.width!) return ['left', 'right'];
  return to.positionY! > from.positionY! ? ['bottom', 'top'] : ['top', 'bottom'];
}

function colorOf(color: string | null | undefined): string | undefined {
  if (!color) return undefined;
  const preset = CANVAS_PRESETS.indexOf(color.toLowerCase()) + 1;
  return preset > 0 ? String(preset) : toHex(color);
}
