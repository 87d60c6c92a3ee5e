import { Injectable } from '@nestjs/common';
import { Extensions, isEmpty, Refusal, withoutNulls, type Context } from '../../../core/index.js';
import { ItemLinks } from '../../items/index.js';
import { toBlock } from '../blocks/block-row.js';
import type { Block, BlockTitle } from '../blocks/blocks.dto.js';
import { blocksOn, countFitting, stylesOn, titlesInOrder } from '../blocks/blocks.repository.js';
import { Portals } from '../blocks/portals.js';
import type { EdgeEntity } from '../edges/edge.entity.js';
import { linksOfPage } from '../edges/edges.repository.js';
import { BoardAccess } from '../maps/board-access.js';
import { noSuch, type OpenBoard } from '../maps/open-board.js';
import type { BlockTree } from '../structure/block-tree.js';
import { loadTree } from '../structure/tree.repository.js';
import { BoardSkills } from './board-skills.js';
import { nodeSighting } from './document-readings.js';
import { inFormat, requireFormatFits } from './formats.js';
import type { Detail, DocumentNode, FlatDocument, MapDocument, ReadDocumentInput } from './read.dto.js';
import { shownColors } from './shown-colors.js';

/** A page ends early once its bodies come to this many bytes, which bounds the memory that one read takes. */
const MAX_PAGE_BYTES = 20_000_000;

@Injectable()
export class ReadService {
  constructor(
    private readonly access: BoardAccess,
    private readonly portals: Portals,
    private readonly itemLinks: ItemLinks,
    private readonly extensions: Extensions,
  ) {}

  async read(context: Context, input: ReadDocumentInput): Promise<MapDocument> {
    const { id, detail, format, branchOf, blockIds, offset, limit } = input;
    requireFormatFits(detail, format);
    if (branchOf && blockIds) throw new Refusal('invalid', 'Send `branchOf` or `blockIds`, not both.');
    const board = await this.access.read(context, { by: 'map', id });
    const tree = await loadTree(context.db, id);
    const selected = select(board, tree, input);
    const asked = selected.slice(offset, offset + limit);
    const page = asked.slice(0, await countFitting(context.db, asked, MAX_PAGE_BYTES));
    const end = offset + page.length;
    const links = await linksOfPage(context.db, page);
    const nodes =
      detail === 'style' ? await this.styleNodes(board, tree, page) : await this.textNodes(board, page, links, detail);
    // The top of a branch goes out without its parent, so that the branch can be applied to another map.
    const top = nodes.find((node) => node.id === (branchOf ?? board.seat));
    if (top) Object.assign(top, { parent: undefined, parentLink: undefined });

    // A link comes on the page of its later end, so that pages can be applied in turn.
    const soFar = new Set(selected.slice(0, end));
    const crossLinks = links.filter((link) => link.kind === 'goal' && soFar.has(link.source) && soFar.has(link.target));
    const document: FlatDocument = {
      ...heading(board, page.length === tree.size, await this.extensions.only(BoardSkills).slugsOn(board)),
      path: branchOf ? await this.pathAbove(board, tree, branchOf) : undefined,
      missing: blockIds?.filter((blockId) => !selected.includes(blockId)),
      total: page.length < selected.length ? selected.length : undefined,
      nextOffset: end < selected.length ? end : undefined,
      nodes,
      edges: crossLinks.map(({ boardId: _board, ...link }) => withoutNulls(link)),
    };
    if (format === 'markdown') for (const node of nodes) context.quote(nodeSighting(node));
    return inFormat(document, format);
  }

  private async textNodes(
    board: OpenBoard,
    ids: string[],
    links: EdgeEntity[],
    detail: Detail,
  ): Promise<DocumentNode[]> {
    const rows = await this.portals.conceal(board.context, await blocksOn(board, ids));
    const blocks = new Map(rows.map((row) => [row.id, toBlock(row, board.seat)]));
    const parentLinks = new Map(links.filter((link) => link.kind === 'default').map((link) => [link.target, link]));
    const linked = await this.itemLinks.of(board.context, 'block', ids);
    return ids.map((id, index) => ({
      ...toNode(blocks.get(id)!, parentLinks.get(id), detail),
      ...(linked[index]!.length > 0 && { links: linked[index] }),
    }));
  }

  private async styleNodes(board: OpenBoard, tree: BlockTree, ids: string[]): Promise<DocumentNode[]> {
    const rows = await stylesOn(board.context.db, board.id);
    const byId = new Map((await this.portals.conceal(board.context, rows)).map((row) => [row.id, row]));
    const shown = shownColors(tree, (id) => byId.get(id)!, board.row.coloring);
    return ids.map((id) => ({ ...withoutNulls(byId.get(id)!), ...shown.get(id) }));
  }

  private pathAbove(board: OpenBoard, tree: BlockTree, id: string): Promise<BlockTitle[]> {
    const ancestors = tree
      .pathTo(id)
      .slice(0, -1)
      .map((block) => block.id);
    return titlesInOrder(
      board.context.db,
      ancestors.filter((ancestor) => board.reaches(ancestor)),
    );
  }
}

/** Returns the ids that the input asks for, in reading order. */
function select(board: OpenBoard, tree: BlockTree, { branchOf, blockIds, depth }: ReadDocumentInput): string[] {
  const inReach = (id: string): boolean => tree.has(id) && board.reaches(id);
  if (branchOf && !inReach(branchOf)) throw noSuch('block', 'branchOf', branchOf);
  const top = branchOf ?? board.seat;
  const named = blockIds?.filter(inReach) ?? (top ? [top] : undefined);
  const starts = named?.map((id) => tree.get(id)!) ?? tree.childrenOf(null);
  return [...new Set(tree.walk(starts, blockIds ? 0 : depth).map(({ member }) => member.id))];
}

function heading({ row }: OpenBoard, isWhole: boolean, skills: string[]): MapDocument {
  return {
    version: 'mmap.v1',
    kind: isWhole ? 'board' : 'fragment',
    id: row.id,
    name: row.name,
    desc: row.metaDescription ?? undefined,
    boardVersion: row.version,
    arrange: { shape: row.shape, keepsArranged: row.keepsArranged },
    style: { coloring: row.coloring, linkStyle: row.linkStyle },
    skills,
  };
}

function toNode(block: Block, link: EdgeEntity | undefined, detail: Detail): DocumentNode {
  const { id, title, boardId: _board, parentId, content, createdAt, updatedAt, ...fields } = block;
  const look = withoutNulls({
    label: link?.label,
    color: link?.color,
    direction: link?.direction,
    weight: link?.weight,
  });
  const parentLink = parentId && !isEmpty(look) ? look : undefined;
  const body =
    detail === 'outline' ? { contentLength: content.length, createdAt, updatedAt } : { content: content || undefined };
  return withoutNulls({ id, title, parent: parentId, parentLink, ...body, ...fields });
}
