import type { RawInput } from '../../../core/index.js';
import * as graph from '../../../modules/graph/index.js';
import { CAMEL_CASE, toolsOf } from '../operation-tool.js';
import { fits, mostThatFits } from '../reply-budget.js';
import { Illustrated, type Reply, type Tool } from '../tool.js';

const tool = toolsOf('maps', CAMEL_CASE);
const asBoardId = { id: { name: 'boardId' } };
const paged = { ...asBoardId, limit: false } as const;

const REVIEW_LISTS = ['overlaps', 'stranded', 'unconnected'] as const;

export const GRAPH_TOOLS: Tool[] = [
  tool({
    name: 'get_graph',
    description: "A map's structure without its text: counts, islands, unlinked blocks, density and hubs.",
    operation: graph.getGraph,
    arguments: paged,
    reply: (output, { input }) => cutToFit(output, ['isolated', 'edges'], input),
  }),
  tool({
    name: 'find_missing_links',
    description:
      'Suggest unlinked pairs of blocks that seem to belong together: "structural" by shared neighbours, "semantic" by meaning. The two scores are on different scales.',
    operation: graph.findMissingLinks,
    arguments: asBoardId,
  }),
  tool({
    name: 'get_edge_signal',
    description:
      "Measure a map's links, highest first: by the weight set on them, by the sittings in which both ends were edited (coEdit), or by closeness in meaning. An absent link is unmeasured, not weak.",
    operation: graph.getEdgeSignal,
    arguments: paged,
    reply: (output, { input }) => cutToFit(output, ['edges'], input),
  }),
  tool({
    name: 'review_map',
    description:
      'Check how a map came out before you call it done: overlaps, stranded and unconnected blocks, separate pieces, a numbered sketch and a drawing. Format "none" is enough for checking; "png" is for showing a person.',
    operation: graph.reviewMap,
    arguments: paged,
    reply: (review, { input }) => reviewReply(review, input),
  }),
];

/** Markup that was cut would not open, so a drawing comes whole or not at all. */
function reviewReply(review: graph.MapReview, input: RawInput): Reply {
  const { drawing, ...findings } = review;
  if (drawing && input.format === 'png') {
    return new Illustrated(cutToFit(findings, REVIEW_LISTS, input), { mimeType: 'image/png', data: drawing });
  }
  if (!drawing || fits(review)) return cutToFit(review, REVIEW_LISTS, input);
  const leftOut = `The drawing is too long for one reply. Ask for format "png", for a part with branchOf, or for all of it from GET /api/v1/boards/${String(input.id)}/review.`;
  return cutToFit(truncated(findings, leftOut), REVIEW_LISTS, input);
}

interface PagedReply {
  nextOffset?: number;
  notice?: string;
}

/** Cuts the named lists to one length that fits a reply, and says where to go on. */
function cutToFit<Page extends PagedReply>(page: Page, names: readonly (keyof Page)[], input: RawInput): object {
  if (page.nextOffset === undefined && fits(page)) return page;
  const lists = names.filter((name) => page[name]).map((name) => [name, page[name] as unknown[]] as const);
  const render = (length: number): object => ({
    ...truncated(page, 'For more of each list, send nextOffset as offset.'),
    ...Object.fromEntries(lists.map(([name, items]) => [name, items.slice(0, length)])),
    nextOffset: Number(input.offset ?? 0) + length,
  });
  return render(mostThatFits(Math.max(...lists.map(([, items]) => items.length)), render));
}

function truncated<Page extends PagedReply>(page: Page, notice: string): Page & { truncated: true } {
  return { ...page, truncated: true, notice: page.notice ? `${page.notice} ${notice}` : notice };
}
