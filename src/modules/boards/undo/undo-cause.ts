// How an undo words a broken rule: as a collision, which history completes with the later changes that cause it.
import { Collision, type Step } from '../../history/index.js';
import { boardEvent } from '../boards.events.js';
import type { BoardEntity } from '../maps/board.entity.js';
import type { FilingCause } from '../maps/filing.js';
import type { BlockTree } from '../structure/block-tree.js';
import type { Cause, LinkFault } from '../transition/wanted.js';

/** Only the first of these rules that is broken is reported. A stored link never joins a block to itself. */
const PROBLEMS: [LinkFault['rule'], string][] = [
  ['missingEnd', 'was deleted since, so a link to it cannot come back'],
  ['secondParent', 'has been given another parent since'],
  ['secondLink', 'would take a name or a place that something else has taken since'],
  ['removedEnd', 'has links that were added since'],
  ['cycle', 'would hang in a cycle'],
];

export const UNDO_FILING: FilingCause = {
  errorForUnrooted: (ids) => collisionOn('board', ids, 'would be nested inside itself'),
  whenTooDeep: 'Move some nearer the top, then undo.',
  quotaPlace: 'here',
};

/** `map` is what the undo does to the map's own row, and `blockIds` are the blocks that its entries name. */
export function undoCause(map: Step<BoardEntity> | undefined, blockIds: string[]): Cause {
  return {
    whenFull: 'Delete some, then undo.',
    errorFor: collisionOf,
    eventsFor(board, { settings }) {
      if (map && !map.to) return [];
      return [
        ...(map && !map.from ? [boardEvent(board, 'board.created', {})] : []),
        ...(settings.length > 0 ? [boardEvent(board, 'board.updated', { fields: [...settings] })] : []),
        boardEvent(board, 'board.reverted', { blockIds }),
      ];
    },
  };
}

function collisionOf(allFaults: readonly LinkFault[], tree: BlockTree): Collision {
  const [rule, problem] = PROBLEMS.find(([name]) => allFaults.some((fault) => fault.rule === name))!;
  const faults = allFaults.filter((fault) => fault.rule === rule);
  if (rule === 'secondLink') {
    const items = faults.map(({ link }) => [`block:${link.target}`, `block:${link.source}`, `board:${link.boardId}`]);
    return new Collision(items.map((ofLink) => ({ items: ofLink, problem })));
  }
  const ids = new Set(faults.flatMap(({ blockIds }) => blockIds));
  if (rule !== 'cycle') return collisionOn('block', [...ids], problem);
  const inCycle = tree.members.filter(({ id }) => ids.has(tree.pathTo(id)[0]!.id));
  return collisionOn(
    'block',
    inCycle.map(({ id }) => id),
    problem,
  );
}

function collisionOn(kind: string, ids: string[], problem: string): Collision {
  return new Collision(ids.map((id) => ({ items: [`${kind}:${id}`], problem })));
}
