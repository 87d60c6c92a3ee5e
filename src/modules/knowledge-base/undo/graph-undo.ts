import { groupBy, type Context } from '../../../core/index.js';
import { collideOn, Collision, type Plan, type Step } from '../../history/index.js';
import { followOwnChanges } from '../../readings/index.js';
import { BranchEntity } from '../branches/branch.entity.js';
import type { Types } from '../catalog/types.service.js';
import { LinkEntity } from '../graph/link.entity.js';
import { ownChangeOf } from '../graph/node-readings.js';
import { NodeEntity } from '../graph/node.entity.js';
import { View } from '../graph/view.js';
import { CONTAINS, MAIN } from '../names.js';
import { reservedIn, type Reserved } from '../transition/gate.js';
import { writeGraph } from '../transition/graph-writer.repository.js';
import { prepareChange } from '../transition/prepare.js';
import type { Transition } from '../transition/transition.js';
import { violationsOf } from '../transition/violations.js';

/** Takes back nodes and links, branch by branch. Main goes first, since the others show it beneath their own rows. */
export async function revertGraph(context: Context, plan: Plan, types: Types): Promise<void> {
  const nodesIn = groupBy(plan.steps(NodeEntity), ({ row }) => row.branch);
  const linksIn = groupBy(plan.steps(LinkEntity), ({ row }) => row.branch);
  const unmerged = new Set(plan.steps(BranchEntity).flatMap(({ from }) => (from?.status === 'merged' ? from.id : [])));
  for (const branch of new Set([MAIN, ...nodesIn.keys(), ...linksIn.keys()])) {
    const [nodes, links] = [nodesIn.get(branch) ?? [], linksIn.get(branch) ?? []];
    if (nodes.length + links.length === 0) continue;
    const wanted = {
      nodes: nodes.flatMap(({ from, to }) => (to ? { ...to, version: (from ?? to).version } : [])),
      links: links.flatMap(({ to }) => to ?? []),
      deletedNodes: nodes.flatMap(({ to, row }) => (to ? [] : row.key)),
      deletedLinks: links.flatMap(({ to, row }) => (to ? [] : row)),
    };
    const known = { types, nodes: nodes.flatMap(({ from }) => from ?? []) };
    // A branch whose merge is taken back gets its rows as they were, and with them its conflicts.
    const kind = unmerged.has(branch) ? 'resolution' : 'undo';
    const transition = await prepareChange(new View(context, branch), wanted, { kind }, known);
    collideOnReserved(await reservedIn(context, transition));
    if (kind === 'undo') collideOnViolations(transition, nodes, links);
    await writeGraph(context, transition);
    const ownChanges = nodes.flatMap(({ from, to }) => (from && to ? ownChangeOf(branch, to.key, from, to) : []));
    await followOwnChanges(context, ownChanges);
  }
}

/** As a collision, so that an undo of many changes can skip these and take back the rest. */
function collideOnReserved(reserved: Reserved[]): void {
  const problem = 'is on main, where only a person may take that back';
  const obstacles = reserved.flatMap(({ keys, refusal }) =>
    keys.map((key) => ({ items: [`node:${key}`], problem, refusal })),
  );
  if (obstacles.length > 0) throw new Collision(obstacles);
}

function collideOnViolations(
  { violations, writes }: Transition,
  nodes: Step<NodeEntity>[],
  links: Step<LinkEntity>[],
): void {
  const lost = violationsOf(violations, 'still_linked', 'missing_end').flatMap(({ ends }) => ends);
  const removed = lost.filter((key) => writes.droppedNodes.has(key));
  collideOnNodes(removed, 'has links that were added since');
  collideOnNodes(lost, 'was deleted since, so a link to it cannot come back');

  const cycles = violationsOf(violations, 'cycle').flatMap(({ link, above }) => [link, ...above]);
  const inCycles = new Set(cycles.map(({ dst }) => dst));
  const children = links.flatMap(({ row }) => (row.relation === CONTAINS && inCycles.has(row.dst) ? row.dst : []));
  collideOnNodes(children, 'would contain itself, in a cycle');

  // A node that only takes back its type's old labels fits no worse than it did.
  const edited = new Set(
    nodes.flatMap(({ row, entries }) => (entries.every((entry) => entry.incidental) ? [] : row.key)),
  );
  const unfit = violationsOf(violations, 'unfit')
    .filter(({ node }) => edited.has(node.key))
    .map(({ node, problems }) => ({
      items: [`node:${node.key}`, `type:${node.kind}`],
      problem: `would not fit its type as that is now: ${problems[0]!.replace(/\.$/, '')}`,
    }));
  if (unfit.length > 0) throw new Collision(unfit);
}

export function collideOnNodes(keys: string[], problem: string): void {
  collideOn(
    [...new Set(keys)].map((key) => `node:${key}`),
    problem,
  );
}
