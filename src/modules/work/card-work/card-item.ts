// A card, as the knowledge base sees it.
import { reasonToRefuse, type Actor } from '../../../core/index.js';
import type { Work } from '../../knowledge-base/index.js';
import { isRef, READ_CARDS, type SliceSummary } from '../../slices/index.js';

export const CARD_KIND = 'slice';
export const CARD_PREFIX = `cards/${CARD_KIND}/`;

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
    card,
  };
}

function obstacleOf({ status, stage }: SliceSummary): Work['obstacle'] {
  if (status === 'shipped') return undefined;
  if (status === 'open') {
    const next =
      stage === 'ready_to_ship' ? 'It has its evidence, so a person can ship it' : 'Record its evidence, then ship it';
    return { text: `has not shipped. ${next}`, isTemporary: true };
  }
  return {
    text: 'was dropped, and only a shipped card is finished. Reopen and ship the card, give the branch another work item, or abandon the branch',
    isTemporary: false,
  };
}
