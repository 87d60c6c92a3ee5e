import { event, Field, Optional, type Context, type EventsOf } from '../../core/index.js';
import { ITEM, ItemEventData, RELATION } from './items.dto.js';
import type { ItemRef, Items, KnownItem } from './items.js';

class ItemLinkEvent extends ItemEventData {
  @Optional(ITEM, 'One end of the link; absent if both are deleted') item?: string;
  @Field(RELATION) relation!: string;
}

export const ITEM_EVENTS = {
  'item_link.added': event(ItemLinkEvent, 'An item was linked to or from another'),
  'item_link.removed': event(ItemLinkEvent, 'An item lost a link to or from another'),
};

declare module '../../core/events.js' {
  interface Events extends EventsOf<typeof ITEM_EVENTS> {}
}

/** Only a ref is left of an end that has been deleted. */
type End = KnownItem | ItemRef;

/**
 * An end's event does not name the other end. A map may be private, so nobody outside it hears of a link to one of its
 * blocks. That can leave neither end to tell, and then the event is the actor's own.
 */
export function announceLink(
  context: Context,
  items: Items,
  { from, relation, to }: { from: End; relation: string; to: End },
  verb: 'added' | 'removed',
): void {
  const type = `item_link.${verb}` as const;
  const told = [from, to].filter(exists).filter((end) => mayHearOf(end, end === from ? to : from));
  for (const end of told) {
    const { subject, data } = items.sourceOf(end).eventAbout(end);
    context.emit({ type, subject, data: { ...data, item: end.item, relation } });
  }
  if (told.length > 0) return;
  context.emit({
    type,
    subject: `user:${context.actor.userId}`,
    data: { item: [from, to].find(exists)?.item, relation },
  });
}

function exists(end: End): end is KnownItem {
  return 'item' in end;
}

function mayHearOf(end: KnownItem, other: End): boolean {
  return other.kind !== 'block' || (exists(other) && other.boardId === end.boardId);
}
