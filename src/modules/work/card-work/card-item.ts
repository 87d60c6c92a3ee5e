// A card, as the knowledge base sees it.
import { listed, quote, reasonToRefuse, type Actor } from '../../../core/index.js';
import type { Work } from '../../knowledge-base/index.js';
import { isRef, READ_CARDS, type SliceSummary } from '../../slices/index.js';

export const CARD_KIND = 'slice';
export const CARD_PREFIX = `cards/${CARD_KIND}/`;

const URGENCY: Record<SliceSummary['priority'], number> = { urgent: 2, high: 1, normal: 0, low: -1 };

export interface CardItem extends Work {
  card: SliceSummary;
}

/** Returns the ref in `cards/slice/ACME-42` or `ACME-42`, in any case. */
export function refIn(name: string): string | undefined {
  const ref = name.toLowerCase().startsWith(CARD_PREFIX) ? name.slice(CARD_PREFIX.length) : name;
  return isRef(ref) ? ref : undefined;
}

export function seesCards(actor: Actor): boolean {
  return reasonToRefuse(actor, READ_CARDS, false) === undefined;
}

export function formerKeysOf(ref: string, formerCardKeys: readonly string[]): string[] {
  return formerCardKeys.map((cardKey) => CARD_PREFIX + cardKey + ref.slice(ref.indexOf('-')));
}

/** It has no `states`, so no flow or orchestration can move it. */
export function toItem(actor: Actor, card: SliceSummary, formerCardKeys: readonly string[]): CardItem {
  const shortfall = shortfallOf(card);
  return {
    key: CARD_PREFIX + card.ref,
    formerKeys: formerKeysOf(card.ref, formerCardKeys),
    kind: CARD_KIND,
    title: seesCards(actor) ? card.title : card.ref,
    label: card.ref,
    state: card.stage,
    states: [],
    finished: card.status === 'shipped',
    obstacle: obstacleOf(card),
    shortfall,
    isBuilt: card.status !== 'dropped' && !shortfall,
    hasOpenQuestion: card.waitingFor.length > 0,
    urgency: URGENCY[card.priority],
    card,
  };
}

function shortfallOf({ status, verifiedAt, evidenceOutdated, unmetChecks }: SliceSummary): string | undefined {
  if (status !== 'open') return undefined;
  const failed = unmetChecks.filter(({ state }) => state === 'failed');
  if (failed.length > 0) return `failed ${checksNamed(failed)}`;
  if (!verifiedAt) return 'has no evidence';
  return evidenceOutdated ? 'has evidence only for an earlier done-when' : undefined;
}

function checksNamed(checks: SliceSummary['unmetChecks']): string {
  return `the ${checks.length > 1 ? 'checks' : 'check'} ${listed(checks.map(({ name }) => quote(name)))}`;
}

function nextStepOf(card: SliceSummary): string {
  const shortfall = shortfallOf(card);
  if (shortfall) return `It ${shortfall}. Mend that, then ship it`;
  if (card.unmetChecks.length > 0) return `It has its evidence, and awaits ${checksNamed(card.unmetChecks)}`;
  return 'It has its evidence, so a person can ship it';
}

function obstacleOf(card: SliceSummary): Work['obstacle'] {
  if (card.status === 'shipped') return undefined;
  if (card.status === 'open') return { text: `has not shipped. ${nextStepOf(card)}`, isTemporary: true };
  return {
    text: 'was dropped, and only a shipped card is finished. Reopen and ship the card, give the branch another work item, or abandon the branch',
    isTemporary: false,
  };
}
