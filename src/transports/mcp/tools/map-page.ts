import { head } from '../../../core/index.js';
import { inFormat, type DocumentNode, type FlatDocument, type Format } from '../../../modules/boards/index.js';
import { bytesOf, REPLY_BYTES, type ReplyLimit } from '../reply-limit.js';
import type { Reply } from '../tool.js';

/** When a map does not fit one reply, no one body may crowd out the rest of it: it gets a character for so many bytes. */
const BYTES_PER_PREVIEWED_CHARACTER = 8;

export interface PageRequest {
  format: Format;
  offset: number;
  contentOffset: number;
  edgeOffset: number;
}

/** How much of a document a page shows. */
interface Extent {
  blocks: number;
  bodyLength?: number;
  links?: number;
}

/** Returns as much of a document as one reply holds, with the arguments that fetch the rest. */
export function mapPage(document: FlatDocument, request: PageRequest, limit: ReplyLimit): Reply {
  const page = (extent: Extent): Reply => render(document, request, extent);
  const fullest = (most: number, extentOf: (amount: number) => Extent): Reply =>
    page(extentOf(limit.mostThatFits(most, (amount) => page(extentOf(amount))) || 1));
  const preview = { bodyLength: Math.floor(limit.bytes / BYTES_PER_PREVIEWED_CHARACTER) };
  const { nodes, edges } = document;

  const whole = page({ blocks: nodes.length });
  if (request.edgeOffset === 0 && limit.fits(whole)) return whole;
  // One block can have more links than a reply holds. It then gets a page to itself, and its links run on.
  if (request.edgeOffset > 0 || !limit.fits(page({ ...preview, blocks: 1 }))) {
    return fullest(edges.length, (links) => ({ ...preview, blocks: 1, links }));
  }
  if (nodes.length === 1) return fullest(nodes[0]!.content?.length ?? 0, (bodyLength) => ({ blocks: 1, bodyLength }));
  return fullest(nodes.length, (blocks) => ({ ...preview, blocks }));
}

function render(document: FlatDocument, request: PageRequest, extent: Extent): Reply {
  const { format, offset, contentOffset, edgeOffset } = request;
  const { blocks, bodyLength = Infinity, links = Infinity } = extent;
  // A page that goes on with a block's links does not repeat the block.
  const shown = edgeOffset > 0 ? [] : document.nodes.slice(0, blocks);
  const nodes = shown.map((node) => withBodyPart(node, contentOffset, bodyLength));
  const unread = new Set(document.nodes.slice(blocks).map((node) => node.id));
  const due = document.edges.filter((edge) => !unread.has(edge.source) && !unread.has(edge.target));
  const edges = due.slice(edgeOffset, edgeOffset + links);

  const total = document.total ?? document.nodes.length;
  const moreBlocks = offset + blocks < total ? { total, nextOffset: offset + blocks } : undefined;
  const moreLinks = edgeOffset + links < due.length ? { nextEdgeOffset: edgeOffset + links } : undefined;
  const notice = [
    cutBodyNotice(nodes, contentOffset),
    moreLinks &&
      `This block has ${due.length} links here; for the rest, first call again with offset ${offset} and edgeOffset ${moreLinks.nextEdgeOffset}.`,
    moreBlocks &&
      `For the blocks from ${moreBlocks.nextOffset + 1} on, call again with ${moreLinks || edgeOffset ? 'no edgeOffset and ' : ''}offset ${moreBlocks.nextOffset}.`,
  ]
    .filter(Boolean)
    .join(' ');

  const kind = moreBlocks || moreLinks || edgeOffset > 0 ? 'fragment' : document.kind;
  const formatted = inFormat({ ...document, kind, ...moreBlocks, ...moreLinks, nodes, edges }, format);
  const { markdown } = formatted;
  // No client cuts a reply as short as the least limit, so a small map that is all there says nothing.
  if (!notice && nodes.length === total && bytesOf(markdown ?? formatted) <= REPLY_BYTES.min)
    return markdown ?? formatted;
  const holds = blocksHeld(offset, nodes.length, total);
  if (markdown) return `[${holds}]\n\n${markdown}${notice && `\n\n[Truncated. ${notice}]`}`;
  return { ...(notice && { truncated: true }), notice: `${holds} ${notice}`.trim(), ...formatted };
}

/** This opens a page, since a client that cuts a reply keeps its start. */
function blocksHeld(offset: number, amount: number, total: number): string {
  if (amount === 0) return `This page holds none of the ${total} blocks.`;
  const range = `This page holds blocks ${offset + 1} to ${offset + amount} of ${total}.`;
  return `${range} If you see fewer, your client cut it: tell the person to add max_reply=${REPLY_BYTES.min} to this server's address.`;
}

function cutBodyNotice(nodes: DocumentNode[], from: number): string | undefined {
  const cut = nodes.find((node) => from + (node.content?.length ?? Infinity) < (node.contentLength ?? 0));
  if (!cut) return undefined;
  const next = from + cut.content!.length;
  return `A body that shows its length is cut, and comes in full when its block is the only one in blockIds, without offset or branchOf. For the first, read on with blockIds ["${cut.id}"] and contentOffset ${next}.`;
}

function withBodyPart(node: DocumentNode, from: number, length: number): DocumentNode {
  if (node.content === undefined || (from === 0 && node.content.length <= length)) return node;
  return { ...node, content: head(node.content.slice(from), length), contentLength: node.content.length };
}
