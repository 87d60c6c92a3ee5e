import type { Context } from './context.js';
import type { EventDraft } from './events.js';
import { ExtensionPoint } from './extensions.js';

/** Follows a write inside its transaction, for what a job would do too late. It runs while the write holds its locks. */
export interface Reaction {
  react(context: Context, events: readonly EventDraft[]): Promise<void>;
}

export const Reaction = new ExtensionPoint<Reaction>('Reaction');
