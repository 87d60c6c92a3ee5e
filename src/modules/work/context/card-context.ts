import { Injectable } from '@nestjs/common';
import { shorten, type Context } from '../../../core/index.js';
import { bylineOf } from '../../../shared/byline.js';
import { describeLink, BLOCKS, type LinkedItem } from '../../items/index.js';
import { SearchService } from '../../search/index.js';
import {
  ActivityService,
  cardTexts,
  describeParts,
  SliceReader,
  type Slice,
  type SliceActivity,
} from '../../slices/index.js';
import { CardBranch } from '../card-branch.js';
import { fitToBudget, type Part } from './budget.js';
import { LinkedContent } from './linked-content.js';
import { CardStanding } from './standing.js';

export const DEFAULT_TOKENS = 4000;
const MOST_TOKENS = 20_000;
const CHARACTERS_PER_TOKEN = 4;
const SHORT_TITLE = 50;
const NOTES_SHOWN = 3;
const RELATED_SHOWN = 5;

type KnowledgePlace = Awaited<ReturnType<CardBranch['of']>>;

/** Gathers what someone needs to start on a card, as one document. */
@Injectable()
export class CardContext {
  constructor(
    private readonly reader: SliceReader,
    private readonly activity: ActivityService,
    private readonly cardBranch: CardBranch,
    private readonly linked: LinkedContent,
    private readonly standing: CardStanding,
    private readonly search: SearchService,
  ) {}

  async markdown(context: Context, name: string, { maxTokens }: { maxTokens?: number }): Promise<string> {
    const card = await this.reader.get(context, name);
    return this.of(context, card, await this.cardBranch.of(context, card.ref), maxTokens);
  }

  async of(
    context: Context,
    card: Slice,
    { branch, advice }: KnowledgePlace,
    maxTokens = DEFAULT_TOKENS,
  ): Promise<string> {
    const [decisions = []] = await this.activity.latest(context, [card.id], 'decision');
    const [notes = []] = await this.activity.latest(context, [card.id], 'note');
    const standing = await this.standing.of(context, card, decisions);
    const unshown = (entries: SliceActivity[]): SliceActivity[] => entries.filter(({ id }) => !standing.shown.has(id));
    context.quote(cardTexts(card));
    const fetch = `get_slice ${card.ref}`;
    const blockers = card.links.filter(({ item }) => card.blockedBy.includes(item)).filter(isBlocker);
    const otherCards = card.links.filter((link) => link.kind === 'slice' && !blockers.includes(link));
    const parts: Part[] = [
      standing.handover,
      { section: 'Constraints', text: card.constraints, fetch, essential: true },
      { section: 'Done when', text: card.doneWhen, fetch, essential: true },
      ...standing.parts,
      { section: 'Spec', text: card.spec, fetch },
      { section: 'Decisions', text: newestFirst(unshown(decisions), decisions.length < card.decisionCount), fetch },
      { section: 'Blockers', text: blockersText(card, blockers), fetch },
      { section: 'Parts', text: describeParts(card), fetch },
      ...(await this.linked.branchesOfMaps(context, card.links)),
      ...(await this.linked.nodes(context, card.links, branch)),
      { section: 'Linked cards', text: listOf(otherCards), fetch },
      { section: 'Evidence', text: card.evidence, fetch },
      { section: 'Notes', text: latestNotes(unshown(notes)), fetch: `${fetch} with_activity` },
      { section: 'Related', text: await this.related(context, card, branch), fetch: 'search for its title' },
    ];
    return fitToBudget(
      headingsOf(card, branch, advice),
      parts,
      Math.min(maxTokens, MOST_TOKENS) * CHARACTERS_PER_TOKEN,
    );
  }

  /** Searches by keyword alone: asking a model for the title's meaning would hold the transaction open. */
  private async related(context: Context, card: Slice, branch: string | undefined): Promise<string> {
    const known = new Set([card.ref, ...card.links.map(({ item }) => item)]);
    const question = { query: card.title, branch, limit: RELATED_SHOWN + known.size };
    const { hits } = await this.search.search(context, question, { failure: 'none was asked for' });
    return hits
      .filter(({ item }) => !known.has(item))
      .slice(0, RELATED_SHOWN)
      .map(({ item, title }) => `- ${item} ${JSON.stringify(title)}`)
      .join('\n');
  }
}

function headingsOf({ title, ref, id, stage, holder, parentRef }: Slice, branch?: string, advice?: string): string[] {
  const held = holder && `Held by ${JSON.stringify(holder.agent)} until ${holder.expiresAt}.`;
  const facts = `Id ${id}, stage ${stage}${parentRef ? `, part of ${parentRef}` : ''}.`;
  const where = branch && `Write knowledge in the branch ${branch}.`;
  const shortTitle = shorten(title, SHORT_TITLE);
  return [
    [`# ${ref} ${title}`, facts, advice, held],
    [`# ${ref} ${shortTitle}`, facts, where],
    [`# ${ref} ${shortTitle}`, where],
    [`# ${ref}`, branch && `Branch: ${branch}`],
  ].map((lines) => lines.filter(Boolean).join('\n'));
}

/** Lists the newest first, so that a cut takes what has most likely been superseded. */
function newestFirst(entries: SliceActivity[], hasEarlier: boolean): string {
  const lines = entries.toReversed().map(({ at, actor, body }) => `${at.slice(0, 10)}, ${bylineOf(actor)}: ${body}`);
  return [...lines, ...(hasEarlier ? ['Earlier ones are in get_slice, with_activity.'] : [])].join('\n\n');
}

function latestNotes(notes: SliceActivity[]): string {
  return newestFirst(notes.slice(-NOTES_SHOWN), notes.length > NOTES_SHOWN);
}

/** Only a ref is known of a blocker that it has from a card above it, or whose link the reader is not shown. */
function blockersText({ blockedBy }: Slice, linked: LinkedItem[]): string {
  const others = blockedBy.filter((ref) => !linked.some(({ item }) => item === ref));
  return [listOf(linked), ...others.map((ref) => `- blocked by ${ref}`)].filter(Boolean).join('\n');
}

function isBlocker({ relation, direction }: LinkedItem): boolean {
  return relation === BLOCKS && direction === 'in';
}

function listOf(links: LinkedItem[]): string {
  return links.map((link) => `- ${describeLink(link)}`).join('\n');
}
