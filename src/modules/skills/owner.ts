import type { Context } from '../../core/index.js';

/** Skills are one person's in one workspace, so that a key bound to a workspace finds nothing from their others. */
export const OWNED = 'workspace_id = $1 AND owner_id = $2';

/** The parameters of `OWNED`. */
export function ownerOf({ actor }: Context): [string, string] {
  return [actor.workspace.id, actor.userId];
}

/** One person's writes take turns, so a skill cannot come into force in the middle of an edit. Take it before a map's. */
export function lockOwnSkills(context: Context): Promise<void> {
  return context.db.lock(`skills:${ownerOf(context).join(':')}`);
}

/** Emits an event that only the person hears. */
export function tellOwner(context: Context, type: string, data: Record<string, unknown>): void {
  context.emitUntyped({ type, subject: `user:${context.actor.userId}`, data });
}
