import { isAssistant, type Actor } from './actor.js';

/** Someone in whose name the server does what has fallen due. They are not there to see it, so it is no decision of theirs. */
export interface AbsentActor extends Actor {
  isAbsent: true;
}

export function actsInPerson(actor: Actor): boolean {
  return !isAssistant(actor) && !('isAbsent' in actor);
}

/** Whether the workspace keeps its decisions from this actor. */
export function leavesDecisionsToPeople(actor: Actor): boolean {
  return actor.workspace.peopleDecide && !actsInPerson(actor);
}
