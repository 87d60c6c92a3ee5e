import type { Context } from '../../core/index.js';

/** All knowledge belongs to the workspace, so all its events have one subject. */
export const KNOWLEDGE_SUBJECT = 'knowledge';

export function announce(context: Context, type: string, data: Record<string, unknown>): void {
  context.emitUntyped({ type, subject: KNOWLEDGE_SUBJECT, data });
}
