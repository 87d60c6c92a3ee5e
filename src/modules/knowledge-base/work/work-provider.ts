import { boolean, ExtensionPoint, Field, line, list } from '../../../core/index.js';
import type { Context, EventDraft, EventType } from '../../../core/index.js';
import { NODE_KEY } from '../graph/nodes.dto.js';

export class WorkItem {
  @Field(NODE_KEY) key!: string;
  @Field(line(100)) kind!: string;
  @Field(line(500)) title!: string;
  @Field(line(200)) state!: string;
  @Field(list(line(200)), 'Those that it can be moved to, in order') states!: string[];
  @Field(boolean) finished!: boolean;
}

/** A work item, with what its provider tells the rules and not the caller. */
export interface Work extends WorkItem {
  /** Keys that it had before, under which branches, runs and instances may have stored it. */
  formerKeys?: string[];
  /** Stands in for the title where the text outlives the call, if not every reader of knowledge may see that. */
  label?: string;
  /** This is set for unfinished work that only its own module can finish. */
  obstacle?: {
    /** Completes "waits for its work item, which …". */
    text: string;
    /** Whether waiting can be expected to clear it. */
    isTemporary: boolean;
  };
  /** Completes "It …", for work that shows by itself that it has yet to be built. */
  shortfall?: string;
  /** Whether it shows by itself that it has been built, as a card does by its evidence. */
  isBuilt?: boolean;
  /** Whether it is parked until someone answers a question. */
  hasOpenQuestion?: boolean;
  /** More urgent work is handed out first. The usual is 0. */
  urgency?: number;
}

export interface Hold {
  run: string;
  leaseSeconds: number;
  /** The claim under which the caller already holds the item. */
  claim?: string;
  /** The run holds the item already, so only the claim is checked. */
  isRepeat?: boolean;
}

/** A kind of work that can gate a branch. The knowledge base's own nodes are one; another module may add its own. */
export interface WorkItemProvider {
  /** Items that are not nodes have this kind, which no type declares. */
  readonly kind?: string;
  /** All their keys begin with this. */
  readonly prefix?: string;
  /** Returns those of the keys that name its items, whoever asks: a gate must hold for every caller. */
  find(context: Context, keys: readonly string[]): Promise<Work[]>;
  /** Returns those that an orchestration over the whole kind starts on. */
  ofKind(context: Context, kind: string): Promise<Work[]>;
  /** Returns the keys, former ones too, of the items that were finished by the write with these events. */
  finishedBy(context: Context, events: readonly EventDraft[]): Promise<string[]>;
  /** Returns the key that a caller means by a name in the provider's own style, if they may see such items. */
  keyFor?(context: Context, name: string): string | undefined;
  /** Puts an item straight into one of its `states`. */
  move?(context: Context, item: WorkItem, state: string, run?: string): Promise<void>;
  /** Returns what a brief says of the item. */
  describe(context: Context, item: Work): Promise<string>;
  /** Adds a line to the item's own record of what happened to it. */
  log?(context: Context, item: Work, text: string): Promise<void>;
  /** Whether a question was raised on the item at or after this time, whatever became of it. */
  wasQuestionedSince?(context: Context, item: Work, time: string): Promise<boolean>;
  /** Links a node to an item that is not itself a node. */
  attach?(context: Context, item: Work, nodeKey: string): Promise<void>;
  readonly holds?: WorkHolds;
  /** The events after which an instance that waits for one of its items should be looked at at once. */
  readonly endingEvents?: readonly EventType[];
}

export const WorkItemProvider = new ExtensionPoint<WorkItemProvider>('WorkItemProvider');

/** Keeps an item to one worker at a time. */
export interface WorkHolds {
  /** Returns the keys of those that the caller cannot take for now: to build, or else for a later step. */
  unavailable(context: Context, items: readonly Work[], toBuild: boolean): Promise<string[]>;
  /** Refuses before it writes anything. Returns what the brief says of the hold. */
  take(context: Context, item: Work, hold: Hold): Promise<string>;
  renew(context: Context, run: string): Promise<void>;
  end(context: Context, run: string): Promise<void>;
}

export function keysOf({ key, formerKeys = [] }: Work): string[] {
  return [key, ...formerKeys];
}

export function labelOf({ label, title }: Work): string {
  return label ?? title;
}
