import { Injectable } from '@nestjs/common';
import { listed, type Context } from '../../../core/index.js';
import { BoardContents } from '../../boards/index.js';
import { asStoredBetweenCards, BLOCKS, ItemLinks, Items, normaliseRelation, PROMOTED_TO } from '../../items/index.js';
import type { LinkedItem } from '../../items/index.js';
import { Blockers } from '../../slices/index.js';

/** Carries what a map says about the order of its blocks over to their cards. */
@Injectable()
export class MapBlockers {
  constructor(
    private readonly contents: BoardContents,
    private readonly items: Items,
    private readonly links: ItemLinks,
    private readonly blockers: Blockers,
  ) {}

  /** Returns the ref of the card that was made of each block, if there is one. */
  async cardsOf(context: Context, blockIds: string[]): Promise<(string | undefined)[]> {
    return (await this.links.of(context, 'block', blockIds)).map((links) => links.find(isPromotion)?.item);
  }

  /**
   * Takes the blocks that have just got their cards. The links of others stay as they are, so that a blocker which was
   * removed does not return. Returns a notice if any was left out.
   */
  async carryOver(context: Context, blockIds: string[]): Promise<string | undefined> {
    const edges = new Map((await this.contents.edgesOfBlocks(context, blockIds)).flat().map((edge) => [edge.id, edge]));
    const waits = [...edges.values()]
      .map(({ source, target, label, direction }) => {
        // A link whose arrow points at its source reads from its target.
        const [from, to] = direction === 'start' ? [target, source] : [source, target];
        return asStoredBetweenCards({ from, relation: normaliseRelation(label ?? ''), to });
      })
      .filter(({ relation }) => relation === BLOCKS);
    if (waits.length === 0) return undefined;

    const ends = [...new Set(waits.flatMap(({ from, to }) => [from, to]))];
    const cards = new Map((await this.cardsOf(context, ends)).map((ref, index) => [ends[index]!, ref]));
    const leftOut: string[] = [];
    for (const wait of waits) {
      const [blocker, waiter] = [cards.get(wait.from), cards.get(wait.to)];
      if (!blocker || !waiter) continue;
      const [from, to] = [await this.items.get(context, blocker, 'id'), await this.items.get(context, waiter, 'id')];
      if (!(await this.blockers.addUnlessCycle(context, from, to))) leftOut.push(`${waiter} for ${blocker}`);
    }
    return leftOut.length > 0
      ? `These were not made to wait, as that would close a cycle: ${listed(leftOut)}.`
      : undefined;
  }
}

function isPromotion({ kind, relation }: LinkedItem): boolean {
  return kind === 'slice' && relation === PROMOTED_TO;
}
