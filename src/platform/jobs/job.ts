import { type Db, type DomainEvent, type EventType } from '../../core/index.js';

export interface JobAttempt {
  /** Whether a failure now is final. */
  isLast: boolean;
  /** Aborts when the server has to stop. A job that then throws runs again, and the attempt does not count. */
  signal: AbortSignal;
}

export interface JobHandler<Payload> {
  /** Stored with each job, so it must not change between releases. */
  name: string;
  /** How many of its jobs one process runs at once; by default one. */
  concurrency?: number;
  /** How many of those may be of one lane; by default all. */
  laneConcurrency?: number;
  /** Runs outside any transaction, at least once and in no promised order. Throwing asks for another attempt. */
  run(payload: Payload, attempt: JobAttempt): Promise<void>;
}

export interface EventHandler extends JobHandler<DomainEvent[]> {
  /** The event types that it wants; by default all. */
  types?: readonly EventType[];
  /** Narrows those further before any job is made. It holds up the feed, so it may only make a quick read. */
  select?(db: Db, events: DomainEvent[]): Promise<DomainEvent[]>;
}

/** Jobs that are likely to be slow together, such as the deliveries to one receiver. Workspaces, then their lanes, take turns. */
export interface Lane {
  workspaceId: string;
  name?: string;
}

/** Adds one job for each payload, which commits with the caller's transaction or not at all. */
export type Enqueue<Payload> = (db: Db, payloads: readonly Payload[], lane?: Lane) => Promise<void>;

/** A failure that is no fault of this server's, such as a receiver that is down: retried without a warning. */
export class TryAgain extends Error {}

/** Says that a job is due. Whoever holds one must still win the job's row to run it. */
export interface Ticket {
  id: number;
  handler: string;
  /** The workspace's id, then any name after a slash. It is empty for the server's own work. */
  lane: string;
  /** Made so far. A ticket is good for the next one only. */
  attempts: number;
}

/** Takes tickets to whichever process is free. */
export abstract class JobCarrier {
  abstract open(concurrency: number, receive: (ticket: Ticket) => Promise<void>): void;
  /** Says whether it took them. */
  abstract carry(tickets: readonly Ticket[]): Promise<boolean>;
}
