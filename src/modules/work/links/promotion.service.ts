import { Injectable } from '@nestjs/common';
import { count, reasonToRefuse, oneForEach, quote, Refusal, type Context } from '../../../core/index.js';
import { BoardAccess, BoardContents, READ_BRANCH, type Block } from '../../boards/index.js';
import { announceLink, ItemLinks, Items, PROMOTED_TO, type KnownItem } from '../../items/index.js';
import { cardAsItem, MAX_TEXT_LENGTH, SliceReader, SlicesService, WRITE_CARDS } from '../../slices/index.js';
import type { PromoteBlockInput, Promotion } from './links.dto.js';
import { MapBlockers } from './map-blockers.js';

const MAX_CHILDREN = 200;

@Injectable()
export class PromotionService {
  constructor(
    private readonly access: BoardAccess,
    private readonly contents: BoardContents,
    private readonly slices: SlicesService,
    private readonly reader: SliceReader,
    private readonly itemLinks: ItemLinks,
    private readonly items: Items,
    private readonly mapBlockers: MapBlockers,
  ) {}

  async promote(context: Context, input: PromoteBlockInput): Promise<Promotion> {
    const reason =
      reasonToRefuse(context.actor, READ_BRANCH, false) ?? reasonToRefuse(context.actor, WRITE_CARDS, true);
    if (reason) throw new Refusal('forbidden', reason);
    // The map's lock is also what makes a simultaneous repeat find this call's cards.
    await this.access.write(context, { by: 'block', id: input.id });
    const blocks = await this.chosen(context, input);
    const ids = blocks.map(({ id }) => id);
    const earlier = await this.mapBlockers.cardsOf(context, ids);
    const refs: string[] = [];
    for (const [index, block] of blocks.entries()) {
      refs.push(earlier[index] ?? (await this.makeCard(context, block, input.areaId)));
    }
    const notice = await this.mapBlockers.carryOver(
      context,
      ids.filter((_id, index) => !earlier[index]),
    );
    const cards = oneForEach(refs, await this.reader.summaries(context, refs), ({ ref }) => ref);
    return { slices: cards.filter((card) => card !== null), notice };
  }

  private async chosen(context: Context, { id, children }: PromoteBlockInput): Promise<Block[]> {
    const [block] = (await this.contents.blocksByIds(context, [id])) as [Block];
    if (!children) return [block];
    const [below = []] = await this.contents.childrenOf(context, [id]);
    if (below.length === 0)
      throw new Refusal('refused', `${quote(block.title)} has no children. Leave \`children\` out.`);
    if (below.length <= MAX_CHILDREN) return below;
    throw new Refusal(
      'too_large',
      `One call makes ${count(MAX_CHILDREN, 'card')} at most, and this block has ${below.length} children.`,
    );
  }

  private async makeCard(context: Context, block: Block, areaId: number | undefined): Promise<string> {
    const { title, content, boardId } = block;
    if (content.length > MAX_TEXT_LENGTH) {
      throw new Refusal(
        'too_large',
        `The body of ${quote(title)} is longer than a spec's ${count(MAX_TEXT_LENGTH, 'character')}. Make the card, and link the two.`,
      );
    }
    const card = await this.slices.create(context, { title, spec: content, areaId });
    const from: KnownItem = { kind: 'block', ref: block.id, item: `block:${block.id}`, title, boardId };
    const to = cardAsItem(card);
    await this.itemLinks.add(context, from, PROMOTED_TO, to);
    announceLink(context, this.items, { from, relation: PROMOTED_TO, to }, 'added');
    return card.ref;
  }
}
