import type { EntityManager } from 'typeorm';
import type { Actor } from './actor.js';

/** One open transaction. */
export interface Db {
  /** TypeORM on this transaction, for plain reads and writes of entities. */
  readonly orm: EntityManager;
  /** Runs SQL. Rows come back with camelCase keys, and times as ISO strings. */
  rows<Row = never>(sql: string, parameters?: unknown[]): Promise<Row[]>;
  first<Row>(sql: string, parameters?: unknown[]): Promise<Row | undefined>;
  /** For a statement that always yields a row. */
  one<Row>(sql: string, parameters?: unknown[]): Promise<Row>;
  /** Queues up behind other transactions that hold the same name, until this one ends. */
  lock(name: string): Promise<void>;
}

export interface EventDraft {
  /** `noun.verb`, such as `slice.shipped`. */
  type: string;
  /** What it happened to, such as `board:UUID`. Whoever may see the subject may see the event. */
  subject: string;
  data?: Record<string, unknown>;
}

export interface DomainEvent extends Required<EventDraft> {
  /** Its place in the feed, given after commit, so that a reader who has seen N has seen everything before N. */
  seq: number;
  workspaceId: string;
  userId: string | null;
  changeId: string | null;
  at: string;
}

/** A service's only way to the database, and all that it knows of the caller. */
export interface Context {
  readonly db: Db;
  readonly actor: Actor;
  /** Records an event that commits with the write, or not at all. */
  emit(event: EventDraft): void;
  /** Runs writes that are derived, not decided (automatic layout), and so stay out of history. */
  unrecorded<T>(work: () => Promise<T>): Promise<T>;
  /** Files this write under a flow's run, so that it is listed and undone with the rest of the run. */
  partOf(run: string): void;
}
