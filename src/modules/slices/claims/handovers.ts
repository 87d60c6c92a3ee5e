import { Injectable } from '@nestjs/common';
import { oneForEach, type Context } from '../../../core/index.js';
import { insertActivity } from '../activity/activity.repository.js';
import { sliceEvent, type SliceEvent } from '../slices.events.js';
import type { HandoverKind, SliceHandover } from './handover.dto.js';
import { HandoverEntity } from './handover.entity.js';
import { findLatestHandovers } from './handovers.repository.js';

/** What one worker tells the next. Each is a note, so search, export and the card's activity have them all. */
@Injectable()
export class Handovers {
  /** The caller holds the card's lock. This opens the card's context until there is a newer one. */
  async leave(context: Context, card: SliceEvent, kind: HandoverKind, body: string): Promise<void> {
    const { id: noteId } = await insertActivity(context, { sliceId: card.id, kind: 'note', body });
    await context.db.table(HandoverEntity).insert({ noteId, sliceId: card.id, kind, keyId: context.actor.key.id });
    context.emit(sliceEvent('slice.note_added', card, { activityId: noteId }));
  }

  async latest(context: Context, cards: readonly { id: number }[]): Promise<(SliceHandover | null)[]> {
    const ids = cards.map(({ id }) => id);
    return oneForEach(ids, await findLatestHandovers(context, ids), ({ sliceId }) => sliceId);
  }
}
