import { Injectable } from '@nestjs/common';
import { quote, Refusal, type Context } from '../../../core/index.js';
import {
  announceLink,
  asStoredBetweenCards,
  BLOCKS,
  identityOf,
  ItemLinks,
  Items,
  normaliseRelation,
} from '../../items/index.js';
import type { ItemLink, ItemLinkInput, KnownItem } from '../../items/index.js';
import { Blockers } from '../../slices/index.js';

const DEFAULT_RELATION = 'relates-to';

interface Link {
  from: KnownItem;
  relation: string;
  to: KnownItem;
}

type Ends = Omit<Link, 'relation'>;

/** A link belongs to the item that it leads from: it takes the right to change that one, and to see the other. */
@Injectable()
export class LinksService {
  constructor(
    private readonly items: Items,
    private readonly links: ItemLinks,
    private readonly blockers: Blockers,
  ) {}

  async link(context: Context, input: ItemLinkInput): Promise<ItemLink> {
    const { from, to } = await this.ends(context, input);
    const relation = normaliseRelation(input.relation ?? DEFAULT_RELATION);
    if (identityOf(from) === identityOf(to)) throw new Refusal('refused', `${from.item} cannot be linked to itself.`);
    if (relation === BLOCKS && !areCards({ from, to })) {
      throw new Refusal('refused', 'Only a card can block, and only a card can wait. Use another `relation`.');
    }
    const link = asStored({ from, relation, to });
    if (link.relation === BLOCKS) await this.blockers.add(context, link.from, link.to);
    else if (await this.links.add(context, from, relation, to)) announceLink(context, this.items, link, 'added');
    return toItemLink(link);
  }

  async unlink(context: Context, input: ItemLinkInput): Promise<ItemLink> {
    const ends = await this.ends(context, input);
    const link = await this.find(context, ends, input.relation && normaliseRelation(input.relation));
    if (link.relation === BLOCKS) await this.blockers.remove(context, link.from, link.to);
    else {
      await this.links.remove(context, link);
      announceLink(context, this.items, link, 'removed');
    }
    return toItemLink(link);
  }

  /** A blocker is also found from the card that waits, which is how it may have been made. */
  private async find(context: Context, { from, to }: Ends, wanted: string | undefined): Promise<Link> {
    const relations = await this.links.relationsBetween(context, from, to);
    const [relation, ...others] = relations.filter((candidate) => candidate === (wanted ?? candidate));
    const these = `from ${from.item} to ${to.item}`;
    if (others.length > 0)
      throw new Refusal('invalid', `Send \`relation\`: the links ${these} are ${relations.join(', ')}.`);
    if (relation) return { from, relation, to };
    const mayBeWaiting = !wanted || asStored({ from, relation: wanted, to }).from === to;
    if (mayBeWaiting && (await this.links.relationsBetween(context, to, from)).includes(BLOCKS)) {
      return { from: to, relation: BLOCKS, to: from };
    }
    const remedy = relations.length > 0 ? `Those are: ${relations.join(', ')}.` : 'It may lead the other way.';
    throw new Refusal('not_found', `There is no link ${wanted ? `${quote(wanted)} ` : ''}${these}. ${remedy}`);
  }

  private async ends(context: Context, input: ItemLinkInput): Promise<Ends> {
    const [from, to] = [
      await this.items.get(context, input.from, 'from'),
      await this.items.get(context, input.to, 'to'),
    ];
    await this.items.sourceOf(from).requireEditor?.(context, from.ref);
    return { from, to };
  }
}

function areCards({ from, to }: Ends): boolean {
  return from.kind === 'slice' && to.kind === 'slice';
}

function asStored(link: Link): Link {
  return areCards(link) ? asStoredBetweenCards(link) : link;
}

function toItemLink({ from, relation, to }: Link): ItemLink {
  return { from: from.item, relation, to: to.item };
}
