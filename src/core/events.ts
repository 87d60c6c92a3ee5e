import type { Shape } from './fields/value-types.js';

/**
 * The data of every event, by its type. Each module adds its own in its `*.events.ts`:
 *
 *     declare module '../../core/events.js' { interface Events extends EventsOf<typeof CARD_EVENTS> {} }
 */
export interface Events {}

/** `noun.verb`, such as `slice.shipped`. */
export type EventType = keyof Events;

export interface EventDeclaration<Data extends object = object> {
  data: Shape<Data>;
  /** When it happens. */
  summary: string;
}

export type EventsOf<Declared extends Record<string, EventDeclaration>> = {
  [Type in keyof Declared]: InstanceType<Declared[Type]['data']>;
};

export function event<Data extends object>(data: Shape<Data>, summary: string): EventDeclaration<Data> {
  return { data, summary };
}

export type EventDraft<Type extends EventType = EventType> = {
  [Each in Type]: {
    type: Each;
    /** What it happened to, such as `board:UUID`. Whoever may see the subject may see the event. */
    subject: string;
    data: Events[Each];
  };
}[Type];

export type DomainEvent<Type extends EventType = EventType> = EventDraft<Type> & {
  /** Its place in the feed, given after commit, so that a reader who has seen N has seen everything before N. */
  seq: number;
  workspaceId: string;
  userId: string | null;
  keyId: string | null;
  byAssistant: boolean;
  changeId: string | null;
  at: string;
};

/** An event of these families. A family is the noun that a type begins with. */
export type EventIn<Family extends string> = Extract<DomainEvent, { type: `${Family}.${string}` }>;

export function isEventIn<Family extends string>(
  families: readonly Family[],
  candidate: DomainEvent,
): candidate is EventIn<Family> {
  return families.some((family) => candidate.type.startsWith(`${family}.`));
}
