import { Injectable } from '@nestjs/common';
import { quote, Refusal, type Context } from '../../../core/index.js';
import { announceLink, BLOCKS, identityOf, ItemLinks, Items, type KnownItem } from '../../items/index.js';
import type { ItemLink, ItemLinkInput } from '../../items/index.js';
import { ActivityService } from '../../slices/index.js';

const DEFAULT_RELATION = 'relates-to';

interface Link {
  from: KnownItem;
  relation: string;
  to: KnownItem;
}

/** A link belongs to the item that it leads from: it takes the right to change that one, and to see the other. */
@Injectable()
export class LinksService {
  constructor(
    private readonly items: Items,
    private readonly links: ItemLinks,
    private readonly activity: ActivityService,
  ) {}

  async link(context: Context, input: ItemLinkInput): Promise<ItemLink> {
    const { from, to } = await this.ends(context, input);
    const relation = normaliseRelation(input.relation ?? DEFAULT_RELATION);
    if (identityOf(from) === identityOf(to)) throw new Refusal('refused', `${from.item} cannot be linked to itself.`);
    const areCards = from.kind === 'slice' && to.kind === 'slice';
    if (relation === BLOCKS && !areCards) {
      throw new Refusal('refused', 'Only a card can block, and only a card can wait. Use another `relation`.');
    }
    if (areCards && ['blocked-by', 'is-blocked-by'].includes(relation)) {
      throw new Refusal(
        'refused',
        `To make ${from.item} wait, swap \`from\` and \`to\` and send \`relation\` "blocks".`,
      );
    }
    const link = { from, relation, to };
    if (await this.links.add(context, from, relation, to)) await this.report(context, link, 'added');
    return toItemLink(link);
  }

  async unlink(context: Context, input: ItemLinkInput): Promise<ItemLink> {
    const { from, to } = await this.ends(context, input);
    const relations = await this.links.relationsBetween(context, from, to);
    const wanted = input.relation && normaliseRelation(input.relation);
    const [relation, ...others] = relations.filter((candidate) => candidate === (wanted ?? candidate));
    const these = `from ${from.item} to ${to.item}`;
    if (others.length > 0)
      throw new Refusal('invalid', `Send \`relation\`: the links ${these} are ${relations.join(', ')}.`);
    if (!relation) {
      const remedy = relations.length > 0 ? `Those are: ${relations.join(', ')}.` : 'It may lead the other way.';
      throw new Refusal('not_found', `There is no link ${wanted ? `${quote(wanted)} ` : ''}${these}. ${remedy}`);
    }
    const link = { from, relation, to };
    await this.links.remove(context, link);
    await this.report(context, link, 'removed');
    return toItemLink(link);
  }

  private async report(context: Context, link: Link, verb: 'added' | 'removed'): Promise<void> {
    announceLink(context, this.items, link, verb);
    if (link.relation !== BLOCKS) return;
    const sentence = `${verb === 'added' ? 'Now waits' : 'No longer waits'} for ${link.from.item}.`;
    await this.activity.log(context, Number(link.to.ref), sentence);
  }

  private async ends(context: Context, input: ItemLinkInput): Promise<Omit<Link, 'relation'>> {
    const [from, to] = [
      await this.items.get(context, input.from, 'from'),
      await this.items.get(context, input.to, 'to'),
    ];
    await this.items.sourceOf(from).requireEditor?.(context, from.ref);
    return { from, to };
  }
}

function normaliseRelation(relation: string): string {
  return relation.toLowerCase().replaceAll(/[\s_]+/g, '-');
}

function toItemLink({ from, relation, to }: Link): ItemLink {
  return { from: from.item, relation, to: to.item };
}
