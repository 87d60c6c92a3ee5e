// Which work items an orchestration may start on.
import { Refusal } from '../../../core/index.js';
import type { Work } from '../../knowledge-base/index.js';
import type { FlowDefinition } from '../flows/flows.dto.js';
import type { Machine } from '../machines/machines.dto.js';

/** Refuses a subject, or the lack of one, that a flow of the machine would refuse once the instance got there. */
export function requireFit(machine: Machine, flows: readonly FlowDefinition[], subject: Work | undefined): void {
  for (const { id: state, flow, final } of machine.states) {
    const wanted = final ? undefined : flows.find(({ id }) => id === flow)?.workItem;
    const needs = `The flow ${flow}, which the state '${state}' runs, needs a ${wanted?.kind ?? 'work item'}`;
    if (!subject && wanted?.required) throw new Refusal('invalid', `${needs}. Name one as the \`subject\`.`);
    if (subject && wanted?.kind && wanted.kind !== subject.kind) {
      throw new Refusal(
        'refused',
        `${needs}, and ${subject.key} is a ${subject.kind}. Name another \`subject\`, or give the state another flow.`,
      );
    }
  }
}

/** No flow can move a card, so an instance could never take up one that is closed. */
export function requireOpen({ key, state, states, finished, obstacle }: Work): void {
  if (states.length === 0 && (finished || obstacle?.isTemporary === false))
    throw new Refusal(
      'refused',
      `${key} is ${state}, so there is nothing to do. Reopen it, or name another \`subject\`.`,
    );
}
