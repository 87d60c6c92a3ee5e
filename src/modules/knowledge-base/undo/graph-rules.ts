// The rules of nodes and links, checked on what an undo has left.
import { isDeepStrictEqual } from 'node:util';
import { groupBy, type Context } from '../../../core/index.js';
import { collideOn, Collision, type Step } from '../../history/index.js';
import type { Types } from '../catalog/types.service.js';
import { misfits } from '../content/fit.js';
import { LinkEntity } from '../graph/link.entity.js';
import { NodeEntity } from '../graph/node.entity.js';
import { storedLinksTouching, storedNodes } from '../graph/stored-rows.js';
import { View } from '../graph/view.js';
import { CONTAINS, MAIN } from '../names.js';

export type NodeStep = Step<NodeEntity>;
export type LinkStep = Step<LinkEntity>;

export function requireFit(nodes: NodeStep[], types: Types): void {
  const obstacles = nodes.flatMap(({ from, to }) => {
    if (!to || to.deleted || (from && !from.deleted && isDeepStrictEqual(from.content, to.content))) return [];
    const [misfit] = misfits(to.content, to.kind, types.get(to.kind));
    const problem = `would not fit its type as that is now: ${misfit?.replace(/\.$/, '')}`;
    return misfit ? [{ items: [`node:${to.key}`, `type:${to.kind}`], problem }] : [];
  });
  if (obstacles.length > 0) throw new Collision(obstacles);
}

/** On main every link has both its ends. A branch may hold one that has not, which its merge reports. */
export async function requireBothEnds(context: Context, nodes: NodeStep[], links: LinkStep[]): Promise<void> {
  const removed = new Set(nodes.filter(({ to, row }) => !to && row.branch === MAIN).map(({ row }) => row.key));
  const left = (await storedLinksTouching(context, MAIN, [...removed])).flatMap(({ src, dst }) => [src, dst]);
  collideOnNodes(
    left.filter((key) => removed.has(key)),
    'has links that were added since',
  );
  const ends = new Set(links.flatMap(({ to }) => (to?.branch === MAIN ? [to.src, to.dst] : [])));
  for (const { key } of await storedNodes(context, MAIN, [...ends])) ends.delete(key);
  collideOnNodes([...ends], 'was deleted since, so a link to it cannot come back');
}

/** Taking a branch's link away uncovers main's, so that too may close a cycle. */
export async function requireNoCycles(context: Context, links: LinkStep[]): Promise<void> {
  const rehung = links.map(({ row }) => row).filter(({ relation }) => relation === CONTAINS);
  for (const [branch, own] of groupBy(rehung, (link) => link.branch)) {
    const children = own.map(({ dst }) => dst);
    const parentOf = new Map((await new View(context, branch).ancestry(children)).map(({ src, dst }) => [dst, src]));
    collideOnNodes(
      children.filter((key) => containsItself(key, parentOf)),
      'would contain itself, in a cycle',
    );
  }
}

function containsItself(key: string, parentOf: ReadonlyMap<string, string>): boolean {
  const above = new Set<string>();
  for (let next = parentOf.get(key); next && !above.has(next); next = parentOf.get(next)) above.add(next);
  return above.has(key);
}

function collideOnNodes(keys: string[], problem: string): void {
  collideOn(
    [...new Set(keys)].map((key) => `node:${key}`),
    problem,
  );
}
