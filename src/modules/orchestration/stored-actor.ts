import type { Actor } from '../../core/index.js';

/** Returns the actor without their other workspaces, to be stored for what the server later does in their name. */
export function storedActor(actor: Actor): Actor {
  return { ...actor, memberships: [{ workspace: actor.workspace, role: actor.role }] };
}
