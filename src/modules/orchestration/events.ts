import type { Context } from '../../core/index.js';

export const ORCHESTRATION_SUBJECT = 'orchestration';

export function announce(context: Context, type: string, data: Record<string, unknown>): void {
  context.emitUntyped({ type, subject: ORCHESTRATION_SUBJECT, data });
}
