import { isAssistant, type Actor } from './actor.js';
import { Refusal } from './refusal.js';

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

/** `decision` completes "only a person may …", and `wayOut` is a sentence that says what to do instead. */
export function keptForPeople(decision: string, wayOut: string): Refusal {
  return new Refusal('forbidden', `In this workspace only a person may ${decision}. ${wayOut}`);
}
