import { inFormat, type DocumentNode, type FlatDocument, type Format } from '../../../modules/boards/index.js';
import { fits, head, mostThatFits } from '../reply-budget.js';
import type { Reply } from '../tool.js';

/** When a map does not fit one reply, no one body may crowd out the rest of it. */
const BODY_PREVIEW_LENGTH = 4000;

export interface PageRequest {
  format: Format;
  offset: number;
  contentOffset: number;
}

/** As much of a document as one reply holds, with the arguments that fetch the rest. */
export function mapPage(document: FlatDocument, { format, offset, contentOffset }: PageRequest): Reply {
  const render = (part: FlatDocument, notices: string[]): Reply => {
    const formatted = inFormat(part, format);
    const notice = notices.join(' ');
    if (formatted.markdown) return notice ? `${formatted.markdown}\n\n[Truncated. ${notice}]` : formatted.markdown;
    return notice ? { truncated: true, notice, ...formatted } : formatted;
  };

  const page = (size: number, bodyLength: number): Reply => {
    const shown = document.nodes.slice(0, size);
    const nodes = shown.map((node) => withBodyPart(node, contentOffset, bodyLength));
    const unread = new Set(document.nodes.slice(size).map((node) => node.id));
    const edges = document.edges.filter((edge) => !unread.has(edge.source) && !unread.has(edge.target));
    const total = document.total ?? document.nodes.length;
    const notices: string[] = [];
    const more = offset + size < total ? { kind: 'fragment', total, nextOffset: offset + size } : undefined;
    if (more)
      notices.push(
        `These are blocks ${offset + 1} to ${more.nextOffset} of ${total}; call again with offset ${more.nextOffset}.`,
      );
    const cut = nodes.find((node) => contentOffset + (node.content?.length ?? Infinity) < (node.contentLength ?? 0));
    if (cut) {
      const next = contentOffset + cut.content!.length;
      notices.push(
        `A body that shows its length is cut; read on with blockIds ["${cut.id}"] and contentOffset ${next}.`,
      );
    }
    return render({ ...document, ...more, nodes, edges }, notices);
  };

  const { length } = document.nodes;
  const whole = page(length, Infinity);
  if (fits(whole)) return whole;
  if (length === 1)
    return page(
      1,
      mostThatFits(document.nodes[0]!.content?.length ?? 0, (bodyLength) => page(1, bodyLength)),
    );
  return page(mostThatFits(length, (size) => page(size, BODY_PREVIEW_LENGTH)) || 1, BODY_PREVIEW_LENGTH);
}

function withBodyPart(node: DocumentNode, from: number, length: number): DocumentNode {
  if (node.content === undefined || (from === 0 && node.content.length <= length)) return node;
  return { ...node, content: head(node.content.slice(from), length), contentLength: node.content.length };
}
