import type { Actor } from './actor.js';
import type { Db } from './db.js';
import type { EventDraft, EventType } from './events.js';
import type { Sighting } from './showing/readable.js';

/** One call's transaction, and all that a service knows of the caller. */
export interface Context {
  readonly db: Db;
  readonly actor: Actor;
  /** Says that an item is being set in the reply's markdown. Those of its texts that go out whole count as read. */
  quote(sighting: Sighting): void;
  /** Records an event that commits with the write, or not at all. */
  emit<Type extends EventType>(event: EventDraft<Type>): void;
  /** Runs writes that are derived, not decided (automatic layout), and so stay out of history. */
  unrecorded<T>(work: () => Promise<T>): Promise<T>;
  /** Files this write under a flow's run, so that it is listed and undone with the rest of the run. */
  partOf(run: string): void;
}

/**
 * Bulk work that can be previewed. When it is done in earnest, every step shares one transaction. In a preview each step
 * has its own, which is rolled back, so others are served in between; the work skips its writes and their locks.
 */
export interface Pass {
  readonly actor: Actor;
  readonly isPreview: boolean;
  step<T>(work: (context: Context) => Promise<T>): Promise<T>;
}
