import type { Context } from '../../../core/index.js';
import type { ItemRef, Items, KnownItem } from '../../items/index.js';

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
  const type = `item_link.${verb}`;
  const told = [from, to].filter(exists).filter((end) => mayHearOf(end, end === from ? to : from));
  for (const end of told) {
    const { subject, data } = items.sourceOf(end).eventAbout(end);
    context.emitUntyped({ type, subject, data: { ...data, item: end.item, relation } });
  }
  if (told.length > 0) return;
  context.emitUntyped({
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
