import { Injectable } from '@nestjs/common';
import { expectVersion, Refusal, type Context } from '../../../core/index.js';
import { arrange } from '../../../shared/layout/index.js';
import { boardEvent } from '../boards.events.js';
import { BoardAccess } from '../maps/board-access.js';
import { noSuch } from '../maps/open-board.js';
import { writeMap } from '../transition/map-writer.js';
import { frameOf, isSameFrame, ranksInOrder, toTree, withChanges } from './block-tree.js';
import type { BlockTree, TreeBlock } from './block-tree.js';
import type { ArrangeBoardInput, Arrangement } from './structure.dto.js';
import { loadTree } from './tree.repository.js';

/** Lays a map out on request, whether or not it keeps itself arranged. */
@Injectable()
export class Arranger {
  constructor(private readonly access: BoardAccess) {}

  async arrange(context: Context, { id, version, siblingOrder = [] }: ArrangeBoardInput): Promise<Arrangement> {
    const board = await this.access.write(context, { by: 'map', id });
    expectVersion('The map', board.row.version, version);
    const tree = await loadTree(context.db, id);
    const ranks = ranksInOrder(siblingGroups(tree, siblingOrder));
    const { members } = toTree(withChanges(tree.members, ranks));
    const layout = arrange(members, board.row.shape);
    const moved = members.flatMap((block) => {
      const frame = layout.get(block.id)!;
      return isSameFrame(block, frame) ? [] : [frameOf(block.id, frame)];
    });
    // Arranging overwrites positions that were set by hand, so it belongs in history, unless a new order alone calls for it.
    const rows =
      board.row.keepsArranged && ranks.length > 0 ? { ranks, layout: { added: [], moved } } : { ranks, placed: moved };
    if (moved.length + ranks.length > 0) await writeMap(board, rows, [boardEvent(board.row, 'board.arranged', {})]);
    return { moved: moved.length };
  }
}

function siblingGroups(tree: BlockTree, siblingOrder: readonly string[][]): TreeBlock[][] {
  const seen = new Set<string>();
  return siblingOrder.map((ids, index) => {
    const argument = `siblingOrder[${index}]`;
    const group = ids.map((id) => {
      if (seen.has(id)) throw new Refusal('invalid', `\`siblingOrder\` names ${id} twice. Name each block once.`);
      seen.add(id);
      const block = tree.get(id);
      if (!block) throw noSuch('block', argument, id);
      return block;
    });
    if (new Set(group.map((block) => block.parentId)).size === 1) return group;
    throw new Refusal(
      'refused',
      `The blocks in \`${argument}\` do not share one parent. Send a group for each parent.`,
    );
  });
}
