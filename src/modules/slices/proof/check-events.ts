import { sliceEvent, type CardEvent, type SliceEvent } from '../slices.events.js';
import type { Result } from './check-rules.js';

/** A check that went from one report to another. Null is none. */
export type CheckStep = Record<'from' | 'to', Result | null>;

export function checkEvents(before: SliceEvent, card: SliceEvent, steps: readonly CheckStep[]): CardEvent[] {
  const events = steps.map(({ from, to }) => {
    const { name, status, commit } = (to ?? from)!;
    return sliceEvent(to ? 'slice.check_reported' : 'slice.check_withdrawn', card, { check: { name, status, commit } });
  });
  const isNowReady = card.stage === 'ready_to_ship' && before.stage !== card.stage;
  return isNowReady ? [...events, sliceEvent('slice.ready_to_ship', card)] : events;
}
