import type { AbsentActor, Actor, Db } from '../../core/index.js';
import { doPeopleDecide } from './settings.repository.js';

/** Returns the actor without their other workspaces, to be stored for what the server later does in their name. */
export function storedActor(actor: Actor): Actor {
  return { ...actor, memberships: [{ workspace: actor.workspace, role: actor.role }] };
}

/** Returns a stored actor to act as. `peopleDecide` is read again, since it may have changed while they were stored. */
export async function inAbsenceOf(db: Db, stored: Actor): Promise<AbsentActor> {
  const workspace = { ...stored.workspace, peopleDecide: await doPeopleDecide(db, stored.workspace.id) };
  return { ...stored, workspace, isAbsent: true };
}
