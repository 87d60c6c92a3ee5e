import { quote, type RawInput } from '../../../../core/index.js';
import type { Frame } from '../../../../shared/layout/index.js';
import { fault } from '../../importing/source.js';
import { CANVAS_PRESETS } from '../writing/canvas.js';
import { directionOf } from './arrows.js';
import { colorOf, type Draft, type DraftNode } from './draft.js';
import { titleOf } from './inline-markdown.js';
import { isObject, parseGraph, type Entry } from './json.js';
import { listOf, splitFirstLine } from './text.js';

const FARTHEST = 1e7;
const LARGEST = 1e5;
/** A group's block sits above its corner, as its label did, so that it covers none of its members. */
const GROUP_LABEL_HEIGHT = 48;

interface Placed {
  node: DraftNode;
  frame: Frame;
  isGroup: boolean;
}

export function readCanvas(text: string, draft: Draft): void {
  const { heading, nodes, edges } = parseGraph(text);
  hangUnderGroups(nodes.map((entry) => readNode(entry, draft)));
  for (const entry of edges) readEdge(entry, draft);
  draft.settings = { keepsArranged: false, coloring: 'plain' };
  for (const name of Object.keys(heading)) draft.remarkOnce(`The canvas's own ${quote(name)} is left out.`);
}

function readNode({ line, fields }: Entry, draft: Draft): Placed {
  const { id, type, x: _x, y: _y, width: _width, height: _height, color, styleAttributes: _style, ...content } = fields;
  const frame = frameOf({ line, fields });
  const isGroup = stringOf(type)?.toLowerCase() === 'group';
  const [title, ...body] = wordsOf(content, isGroup);
  const bgColor = canvasColor(color);
  if (!bgColor) body.push(listOf([['color', color]]));
  const isTextExpanded = body.some(Boolean) || undefined;
  const place = isGroup
    ? { positionY: frame.y - GROUP_LABEL_HEIGHT }
    : { positionY: frame.y, width: sideOf(frame.width), height: sideOf(frame.height), isTextExpanded };
  const node = { line, title, body, bgColor, styleInherited: false, positionX: frame.x, ...place };
  return { node: draft.add(node, stringOf(id)), frame, isGroup };
}

/** Returns the title, then the parts of the body. */
function wordsOf(content: RawInput, isGroup: boolean): [string, ...string[]] {
  const main = ['text', 'file', 'url', 'label'].find((name) => stringOf(content[name])?.trim());
  const words = (main && stringOf(content[main])) ?? (isGroup ? 'Group' : '');
  const others = listOf(Object.entries(content).filter(([name]) => name !== main));
  if (main !== 'text') return [words, others];
  const [first, rest] = splitFirstLine(words);
  // A card that opens with a list, a table or code would be broken by taking its first line away.
  const opensBlock = /^(```|~~~|\||>|[-*+] |\d+[.)] )/.test(first) && rest !== '';
  const { title, addresses } = titleOf(first.replace(/^#{1,6}\s+/, ''));
  return opensBlock ? [title, words, others] : [title, rest, ...addresses, others];
}

function frameOf({ line, fields }: Entry): Frame {
  const read = (name: string, otherwise?: number): number => {
    const value = Number(stringOf(fields[name]) ?? otherwise);
    if (Math.abs(value) <= FARTHEST) return value;
    throw fault(line, `A node's \`${name}\` should be a number of pixels, not ${quote(fields[name] ?? null)}.`);
  };
  return { x: read('x'), y: read('y'), width: read('width', 0), height: read('height', 0) };
}

function sideOf(length: number): number | undefined {
  return length > 0 ? Math.min(length, LARGEST) : undefined;
}

/** Each node goes under the smallest group around it. A group looks only at those after it, so none form a cycle. */
function hangUnderGroups(placed: Placed[]): void {
  const areaOf = ({ frame }: Placed): number => frame.width * frame.height;
  const groups = placed.filter(({ isGroup }) => isGroup).toSorted((a, b) => areaOf(a) - areaOf(b));
  const places = new Map(groups.map((group, index) => [group, index]));
  for (const member of placed) {
    const place = places.get(member) ?? -1;
    member.node.parent = groups.find((group, index) => index > place && holds(group.frame, member.frame))?.node;
  }
}

function holds(outer: Frame, { x, y, width, height }: Frame): boolean {
  return x >= outer.x && y >= outer.y && x + width <= outer.x + outer.width && y + height <= outer.y + outer.height;
}

function readEdge({ line, fields }: Entry, draft: Draft): void {
  const { fromNode, toNode, fromEnd, toEnd, label, color, styleAttributes: style } = fields;
  const [source, target] = [stringOf(fromNode), stringOf(toNode)];
  if (source === undefined || target === undefined) throw fault(line, 'An edge needs a `fromNode` and a `toNode`.');
  const direction = directionOf(stringOf(fromEnd) ?? 'none', stringOf(toEnd) ?? 'arrow');
  const isSolid = !(isObject(style) && /dashed|dotted/.test(stringOf(style.path) ?? ''));
  draft.link({ line, source, target, label: stringOf(label), color: canvasColor(color), direction, isSolid });
}

function canvasColor(color: unknown): string | undefined {
  return CANVAS_PRESETS[Number(stringOf(color)) - 1] ?? colorOf(color);
}

function stringOf(value: unknown): string | undefined {
  return typeof value === 'string' || typeof value === 'number' ? String(value) : undefined;
}
