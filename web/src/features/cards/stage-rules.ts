import type { SliceStage, SliceStatus } from '../../api/schema.generated';

interface Staged {
  ref: string;
  stage: SliceStage;
  status: SliceStatus;
  verifiedAt: string | null;
}

export const NEXT_STEPS: Record<SliceStage, string> = {
  needs_design: 'Next, write a spec: what is to be built.',
  needs_done_when: 'Next, write a done-when: what one would see once it is finished.',
  executing: 'Next, do the work and record what was seen as evidence.',
  ready_to_ship: 'Next, check the evidence against the done-when, and ship it.',
  shipped: 'This card has shipped.',
  dropped: 'This card was dropped. Reopen it to take it up again.',
};

/** What a card must have to get past each stage, in order. */
const WANTS: [SliceStage, string][] = [
  ['needs_design', 'a spec'],
  ['needs_done_when', 'a done-when'],
  ['executing', 'evidence'],
  ['ready_to_ship', 'to be shipped'],
];

/** A stage is derived, so a drop on another one either decides the card's status or is explained. */
export function dropOnStage(card: Staged, target: SliceStage): { status: SliceStatus } | { reason: string } {
  if (target === 'dropped') return { status: target };
  if (target === 'shipped')
    return card.verifiedAt ? { status: target } : { reason: `${card.ref} needs evidence before it can ship.` };
  if (card.status !== 'open') return { status: 'open' };
  const [from = 0, to = 0] = [card.stage, target].map((stage) => WANTS.findIndex(([name]) => name === stage));
  if (to > from) return { reason: `${card.ref} needs ${WANTS[from]![1]} first. It then moves on by itself.` };
  return { reason: `${card.ref} already has ${WANTS[to]![1]}. It moves back only if that is removed.` };
}
