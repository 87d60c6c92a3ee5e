import type { AppliedMap, MapFragment } from '../../../modules/boards/index.js';
import { fits, mostThatFits } from '../reply-budget.js';

const ALL_WRITTEN =
  'Everything was written: do not send it again. Only this reply is cut. get_board has the ids and kinds of cross links, and Board.edges in GraphQL those of every link.';

/** Returns what apply_map made, cut to fit one reply. The id of every block is always kept. */
export function appliedReply(applied: AppliedMap, sent: () => MapFragment): object {
  if (fits(applied)) return applied;
  const [parentLinks, edges] = [Object.entries(applied.parentLinks), Object.entries(applied.edges)];
  const { nodes, notices = [] } = applied;

  // Cross links are the first to go, since they are the easiest to read back.
  const render = (blocks: object, amount: number): object => {
    const after = (earlier: number): number => Math.max(0, amount - earlier);
    return {
      truncated: true,
      ...blocks,
      edges: Object.fromEntries(edges.slice(0, after(parentLinks.length + notices.length))),
      parentLinks: Object.fromEntries(parentLinks.slice(0, amount)),
      notices: applied.notices?.slice(0, after(parentLinks.length)),
    };
  };
  const byRef = { notice: ALL_WRITTEN, nodes };
  const blocks = fits(render(byRef, 0)) ? byRef : inOrderSent(applied, sent());
  const most = parentLinks.length + notices.length + edges.length;
  return render(
    blocks,
    mostThatFits(most, (amount) => render(blocks, amount)),
  );
}

function inOrderSent(applied: AppliedMap, { nodes }: MapFragment): object {
  return {
    notice: `${ALL_WRITTEN} The refs are too long to repeat, so nodeIds has the blocks' ids in the order sent.`,
    nodeIds: nodes.map((node) => applied.nodes[(node.ref ?? node.id)!]),
  };
}
