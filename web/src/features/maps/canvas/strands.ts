import { getBezierPath, getSmoothStepPath, getStraightPath, Position } from '@xyflow/react';
import { around, grown } from './geometry';
import { centreOf, type Frame, type Point } from './layout';
import type { Board, Link } from './model';
import { hexOf } from './paint';
import type { Scene } from './scene';

export interface Route {
  path: string;
  middle: Point;
  bounds: Frame;
}

/** A link as it is drawn. One to a block that is not saved yet has no `link`. */
export interface Strand extends Route {
  key: string;
  link?: Link;
  color: string;
  width: number;
}

const BOW = 44;
const LABEL = { width: 80, height: 14 };
const PATHS = { curved: getBezierPath, elbow: getSmoothStepPath, straight: getStraightPath };

/** `strengths` are from 0 to 1, by link id, while a lens is on. */
export function strandsOf(
  board: Board,
  scene: Scene,
  isDark: boolean,
  strengths?: ReadonlyMap<string, number>,
): Strand[] {
  function strand(key: string, route: Route, color: string, link?: Link): Strand {
    const usual = link?.weight == null ? (link?.kind === 'goal' ? 1.5 : 2) : 1 + link.weight * 0.6;
    const width = strengths ? 1 + 8 * (strengths.get(key) ?? 0) : usual;
    return { ...route, key, link, width, color: link?.color ? hexOf(link.color, isDark) : color };
  }
  const solid = new Map(board.edges.filter(({ kind }) => kind === 'default').map((link) => [link.target, link]));
  const tree = [...scene.values()].flatMap((figure) => {
    const link = solid.get(figure.id);
    return figure.parent
      ? strand(link?.id ?? figure.id, toChild(figure.parent, figure, board), figure.paint.line, link)
      : [];
  });
  const cross = board.edges.flatMap((link) => {
    const [from, to] = [scene.get(link.source), scene.get(link.target)];
    return link.kind === 'goal' && from && to ? strand(link.id, across(from, to), 'var(--text-soft)', link) : [];
  });
  return [...tree, ...withLabelsApart(cross)];
}

/** Links that cross near their middles would print their labels on each other, so the later one moves down. */
function withLabelsApart(strands: Strand[]): Strand[] {
  const taken: Point[] = [];
  return strands.map((strand) => {
    if (!strand.link?.label) return strand;
    const middle = { ...strand.middle };
    const covers = ({ x, y }: Point): boolean =>
      Math.abs(x - middle.x) < LABEL.width && Math.abs(y - middle.y) < LABEL.height;
    for (let tries = 0; tries < 3 && taken.some(covers); tries++) middle.y += LABEL.height;
    taken.push(middle);
    return { ...strand, middle };
  });
}

function toChild(parent: Frame, child: Frame, { shape, linkStyle }: Board): Route {
  const gapAcross = Math.max(child.x - parent.x - parent.width, parent.x - child.x - child.width);
  const gapDown = Math.max(child.y - parent.y - parent.height, parent.y - child.y - child.height);
  const isUpright = shape === 'down' ? gapDown > 0 : gapAcross < (shape === 'radial' ? gapDown : 0);
  const sides = isUpright ? [Position.Bottom, Position.Top] : [Position.Right, Position.Left];
  const [out, into] = (isUpright ? child.y < parent.y : child.x < parent.x) ? sides.toReversed() : sides;
  const [start, end] = [middleOf(parent, out!), middleOf(child, into!)];
  const ends = {
    sourceX: start.x,
    sourceY: start.y,
    sourcePosition: out,
    targetX: end.x,
    targetY: end.y,
    targetPosition: into,
  };
  const [path, x, y] = PATHS[linkStyle](ends);
  return { path, middle: { x, y }, bounds: around([parent, child]) };
}

function middleOf(frame: Frame, side: Position): Point {
  const { x, y } = centreOf(frame);
  if (side === Position.Left || side === Position.Right)
    return { x: frame.x + (side === Position.Left ? 0 : frame.width), y };
  return { x, y: frame.y + (side === Position.Top ? 0 : frame.height) };
}

/** Bows out to one side, so that it passes the blocks of a column and not through them. */
export function across(from: Frame, to: Frame): Route & { pointAt(share: number): Point } {
  const [a, b] = [centreOf(from), centreOf(to)];
  const length = Math.hypot(b.x - a.x, b.y - a.y) || 1;
  const turn = b.y < a.y ? -1 : 1;
  const normal = { x: (turn * (b.y - a.y)) / length, y: (turn * (a.x - b.x)) / length };
  const bow = BOW + Math.abs(normal.x) * Math.max(from.width, to.width) * 0.8;
  const control = { x: (a.x + b.x) / 2 + normal.x * bow, y: (a.y + b.y) / 2 + normal.y * bow };
  const [start, end] = [rim(from, control), rim(to, control)];
  const pointAt = (t: number): Point => ({
    x: (1 - t) ** 2 * start.x + 2 * t * (1 - t) * control.x + t ** 2 * end.x,
    y: (1 - t) ** 2 * start.y + 2 * t * (1 - t) * control.y + t ** 2 * end.y,
  });
  return {
    path: `M${start.x},${start.y}Q${control.x},${control.y} ${end.x},${end.y}`,
    middle: pointAt(0.5),
    pointAt,
    bounds: grown(around([from, to]), bow),
  };
}

function rim(frame: Frame, towards: Point): Point {
  const { x, y } = centreOf(frame);
  const [dx, dy] = [towards.x - x, towards.y - y];
  const share = Math.min((frame.width / 2 + 3) / Math.abs(dx), (frame.height / 2 + 3) / Math.abs(dy), 1);
  return { x: x + dx * share, y: y + dy * share };
}
