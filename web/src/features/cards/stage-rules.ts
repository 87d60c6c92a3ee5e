import type { ShipObstacle, SliceStage, SliceStatus } from '../../api/schema.generated';

interface Staged {
  ref: string;
  stage: SliceStage;
  status: SliceStatus;
  shipObstacles: Pick<ShipObstacle, 'text'>[];
}

export const NEXT_STEPS: Record<SliceStage, string> = {
  needs_design: 'Next, write a spec: what is to be built.',
  needs_done_when: 'Next, write a done-when: what one would see once it is finished.',
  executing: 'Next, do the work and prove it.',
  ready_to_ship: 'Next, check the proof against the done-when, and ship it.',
  shipped: 'This card has shipped.',
  dropped: 'This card was dropped. Reopen it to take it up again.',
};

/** What a card must have to get past each stage, in order. */
const WANTS: [SliceStage, string][] = [
  ['needs_design', 'a spec'],
  ['needs_done_when', 'a done-when'],
  ['executing', 'proof'],
  ['ready_to_ship', 'to be shipped'],
];

/** A stage is derived, so a drop on another one either decides the card's status or is explained. */
export function dropOnStage(card: Staged, target: SliceStage): { status: SliceStatus } | { reason: string } {
  const { ref, stage, shipObstacles } = card;
  const unproven = { reason: [`${ref} cannot ship yet.`, ...shipObstacles.map(({ text }) => text)].join(' ') };
  if (target === 'dropped') return { status: target };
  if (target === 'shipped') return shipObstacles.length > 0 ? unproven : { status: target };
  if (card.status !== 'open') return { status: 'open' };
  const [from = 0, to = 0] = [stage, target].map((one) => WANTS.findIndex(([name]) => name === one));
  if (to > from && stage === 'executing') return unproven;
  if (to > from) return { reason: `${ref} needs ${WANTS[from]![1]} first. It then moves on by itself.` };
  if (target === 'executing')
    return { reason: `To return ${ref} to building, open it and send it back with a reason.` };
  return { reason: `${ref} already has ${WANTS[to]![1]}. It moves back only if that is removed.` };
}
