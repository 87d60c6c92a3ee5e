import { Injectable } from '@nestjs/common';
import type { Context } from '../../../core/index.js';
import { ReadService } from '../../boards/index.js';
import { describeLink, type LinkedItem } from '../../items/index.js';
import { nodeMarkdown, nodeSighting, Views } from '../../knowledge-base/index.js';
import type { Part } from './budget.js';

/** Each costs a read of its map. Further blocks are only named. */
const BRANCHES_READ = 5;
const BLOCKS_IN_BRANCH = 200;

/** Reads the blocks and nodes that a card is linked to. */
@Injectable()
export class LinkedContent {
  constructor(
    private readonly maps: ReadService,
    private readonly views: Views,
  ) {}

  async branchesOfMaps(context: Context, links: LinkedItem[]): Promise<Part[]> {
    const parts: Part[] = [];
    for (const [index, link] of distinct(links, 'block').entries()) {
      const place = { id: link.boardId!, branchOf: link.item.replace('block:', '') };
      const fetch = `get_board ${place.id} branchOf ${place.branchOf}`;
      const text = index < BRANCHES_READ ? await this.outline(context, place, fetch) : describeLink(link);
      parts.push({ section: 'From the map', text, name: JSON.stringify(link.title), fetch });
    }
    return parts;
  }

  /** Reads them from the card's branch, or else from main. */
  async nodes(context: Context, links: LinkedItem[], branch: string | undefined): Promise<Part[]> {
    const linked = distinct(links, 'node');
    if (linked.length === 0) return [];
    const view = await this.views.read(context, branch);
    const nodes = new Map((await view.nodes(linked.map(({ item }) => item))).map((node) => [node.key, node]));
    for (const node of nodes.values()) context.quote(nodeSighting({ ...node, branch: view.branch }));
    return linked.map(({ item, relation, branch: onlyIn }) => {
      const node = nodes.get(item);
      const absence = onlyIn ? `is only in the branch ${onlyIn}` : `is deleted in the branch ${view.branch}`;
      const text = node
        ? nodeMarkdown({ ...node, title: `${node.title} (${relation}: ${item})` }, { level: 3 })
        : `${item} ${absence}.`;
      return {
        section: 'Knowledge',
        text,
        name: item,
        fetch: `kb_read get${branch ? ` in the branch ${branch}` : ''}`,
      };
    });
  }

  private async outline(context: Context, place: { id: string; branchOf: string }, fetch: string): Promise<string> {
    const page = { detail: 'full', format: 'markdown', offset: 0, limit: BLOCKS_IN_BRANCH } as const;
    const { markdown = '', total } = await this.maps.read(context, { ...place, ...page });
    const rest = total ? `\n\nThese are ${BLOCKS_IN_BRANCH} of ${total} blocks: ${fetch}` : '';
    // Bodies are quoted there, so the only headings are the map's own.
    return markdown.replaceAll(/^#/gm, '###') + rest;
  }
}

function distinct(links: LinkedItem[], kind: LinkedItem['kind']): LinkedItem[] {
  return [...new Map(links.filter((link) => link.kind === kind).map((link) => [link.item, link])).values()];
}
