import { sliceEvent, type CardEvent, type SliceEvent } from '../slices.events.js';
import type { CheckEntity } from './proof.entity.js';

/** Returns the events of a card whose checks went from one report to another. */
export function checkEvents(
  before: SliceEvent,
  card: SliceEvent,
  steps: readonly Record<'from' | 'to', CheckEntity | null>[],
): CardEvent[] {
  const events = steps.map(({ from, to }) =>
    to
      ? sliceEvent('slice.check_reported', card, { check: { name: to.name, status: to.status, commit: to.commit } })
      : sliceEvent('slice.check_withdrawn', card, {
          check: { name: from!.name, status: from!.status, commit: from!.commit },
        }),
  );
  const isNowReady = card.stage === 'ready_to_ship' && before.stage !== card.stage;
  return isNowReady ? [...events, sliceEvent('slice.ready_to_ship', card)] : events;
}
