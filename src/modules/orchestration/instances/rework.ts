// Where rejected work goes, and when a step has nothing left to do.
import type { Work } from '../../knowledge-base/index.js';
import { REJECTED, stateOf, targetOf } from '../machines/machine-rules.js';
import type { Machine } from '../machines/machines.dto.js';
import type { InstanceDraft } from './instance.entity.js';

type Position = Pick<InstanceDraft, 'state' | 'isBuilt'>;

/**
 * Returns the state that an instance is sent back to: where `rejected` leads from its own state, else a state that it
 * has been in and that the machine sends rejected work to, else the furthest one in which it had a flow to run.
 */
export function reworkStateOf(machine: Machine, { state, visits }: InstanceDraft): string | undefined {
  const named = targetOf(machine, state, REJECTED);
  if (named && stateOf(machine, named)) return named;
  const working = machine.states
    .filter(({ flow, final, mergeBranch }) => flow && !final && !mergeBranch)
    .map(({ id }) => id);
  const visited = visits.map(([id]) => id).filter((id) => working.includes(id));
  return visited.findLast((id) => buildsIn(machine, id)) ?? visited.at(-1) ?? working[0];
}

/**
 * Whether the work was done without the instance, as under a claim. Unless it has also been finished, only the step that
 * builds is left out, since any other may be there to look at what was built.
 */
export function isBuiltElsewhere(machine: Machine, { state, isBuilt }: Position, item: Work): boolean {
  return !isBuilt && item.isBuilt === true && (item.finished || buildsIn(machine, state));
}

/** Whether the step that an instance is stuck in was the last, and a person has finished the work in its place. */
export function isOvertaken(machine: Machine, instance: Position, item: Work): boolean {
  const next = stateOf(machine, targetOf(machine, instance.state, 'ok') ?? '');
  const isLastStep = Boolean(stateOf(machine, instance.state)?.flow && next?.final);
  return isLastStep && item.finished && isBuiltElsewhere(machine, instance, item);
}

function buildsIn({ transitions }: Machine, state: string): boolean {
  return transitions.some(({ on, to }) => on === REJECTED && to === state);
}
