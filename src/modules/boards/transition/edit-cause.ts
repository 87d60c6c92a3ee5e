import { Refusal } from '../../../core/index.js';
import { boardEvent } from '../boards.events.js';
import { noSuch } from '../maps/open-board.js';
import type { Cause, LinkFault } from './wanted.js';

/** An edit of a map's settings, of blocks, or of one link. */
export const EDIT: Cause = {
  hangsLast: true,
  removesLinks: true,
  errorFor: ([fault]) => (fault!.mode === 'rehang' ? refuseParent(fault!) : refuseLink(fault!)),

  eventsFor(board, { settings, editedBlocks, removedBlocks, links }) {
    const edited = editedBlocks.map(({ to }) => to.id);
    if (settings.length > 0) return [boardEvent(board, 'board.updated', { fields: [...settings] })];
    if (removedBlocks.length > 0) return [boardEvent(board, 'block.deleted', { blockIds: [...removedBlocks] })];
    if (edited.length > 0) return [boardEvent(board, 'block.updated', { blockIds: edited })];
    return links.map(({ from, to }) => {
      const { id, source, target } = (to ?? from)!;
      const type = from && to ? 'edge.updated' : to ? 'edge.created' : 'edge.deleted';
      return boardEvent(board, type, { edgeId: id, blockIds: [source, target] });
    });
  },
};

function refuseParent({ rule, link }: LinkFault): Refusal {
  if (rule === 'missingEnd') {
    const message = `\`patch.parentId\` ${link.source} is not a block that you can reach on the same map.`;
    return new Refusal('not_found', message);
  }
  return new Refusal(
    'refused',
    '`patch.parentId` is this block or hangs under it, which would close a cycle. Choose a block outside its branch.',
  );
}

function refuseLink({ rule, link, blockIds, otherId }: LinkFault): Refusal {
  if (rule === 'selfLink') return new Refusal('refused', 'A block cannot link to itself. Choose another `targetId`.');
  if (rule === 'secondLink') {
    return new Refusal('conflict', `These blocks are already joined by the link ${otherId}. Update that link instead.`);
  }
  if (blockIds.includes(link.source)) return noSuch('block', 'sourceId', link.source);
  return new Refusal(
    'not_found',
    `\`targetId\` ${link.target} is not a block that you can reach on the same map as \`sourceId\`.`,
  );
}
