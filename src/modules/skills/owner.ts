import type { Context, Events } from '../../core/index.js';
import type { SKILL_EVENTS } from './skills.events.js';

/** Skills are one person's in one workspace, so that a key bound to a workspace finds nothing from their others. */
export function ownerOf({ actor }: Context): { workspaceId: string; ownerId: string } {
  return { workspaceId: actor.workspace.id, ownerId: actor.userId };
}

/** One person's writes take turns, so a skill cannot come into force in the middle of an edit. Take it before a map's. */
export function lockOwnSkills({ db, actor }: Context): Promise<void> {
  return db.lock(`skills:${actor.workspace.id}:${actor.userId}`);
}

/** Emits an event that only the person may see. */
export function emitToOwner<Type extends keyof typeof SKILL_EVENTS>(
  context: Context,
  type: Type,
  data: Events[Type],
): void {
  context.emit<Type>({ type, subject: `user:${context.actor.userId}`, data });
}
