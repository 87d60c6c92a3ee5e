import { requireSlug } from '../../knowledge-base/index.js';
import { Definitions, requireDistinctIds } from '../definitions.js';
import type { Catalog } from '../flows/flow-rules.js';
import type { Flow } from '../flows/flows.dto.js';
import { MachineEntity } from './machine.entity.js';
import type { Machine, MachineState, OrchestrationDefinition, Transition } from './machines.dto.js';

const ANY_STATE = '*';
/** The signal of work that is sent back. */
export const REJECTED = 'rejected';

export const MACHINES = new Definitions(MachineEntity, 'an orchestration');

export function normaliseMachine(sent: OrchestrationDefinition): Machine {
  const slugOf = (name: string): string => requireSlug(name, 'orchestration');
  const states = sent.states.map((state) => ({
    ...state,
    id: slugOf(state.id),
    flow: state.flow && slugOf(state.flow),
  }));
  requireDistinctIds(states, 'orchestration.states');
  return {
    ...sent,
    id: requireSlug(sent.id, 'orchestration.id'),
    name: sent.name ?? sent.id,
    subjectType: sent.subjectType && slugOf(sent.subjectType),
    initial: slugOf(sent.initial ?? states[0]!.id),
    states,
    transitions: sent.transitions.map(({ state, on, to }) => ({
      state: state === ANY_STATE ? state : slugOf(state),
      on: slugOf(on),
      to: slugOf(to),
    })),
  };
}

export function stateOf({ states }: Machine, id: string): MachineState | undefined {
  return states.find((state) => state.id === id);
}

/**
 * Returns the ways out of a state: its own, and those from `*` for signals that it has none for. A final state has none,
 * except that work can be rejected while its merge waits.
 */
export function exitsOf(machine: Machine, id: string): Transition[] {
  const own = machine.transitions.filter(({ state }) => state === id);
  const exits = [
    ...own,
    ...machine.transitions.filter(({ state, on }) => state === ANY_STATE && !own.some((exit) => exit.on === on)),
  ];
  const { final, mergeBranch } = stateOf(machine, id) ?? {};
  return final ? exits.filter(({ on }) => mergeBranch && on === REJECTED) : exits;
}

export function targetOf(machine: Machine, state: string, signal: string): string | undefined {
  return exitsOf(machine, state).find(({ on }) => on === signal)?.to;
}

/** Returns what would break an instance, and so keeps any from being started. */
export function faultsOf(machine: Machine, flows: readonly Flow[], { types, otherWork }: Catalog): string[] {
  const { initial, states, transitions, mode, subjectType } = machine;
  const named = transitions.flatMap(({ state, to }) => (state === ANY_STATE ? [to] : [state, to]));
  const isRepeat = ({ state, on }: Transition, index: number): boolean =>
    transitions.findIndex((other) => other.state === state && other.on === on) < index;
  const faults = [
    !stateOf(machine, initial) && `The initial state '${initial}' is unknown.`,
    ...[...new Set(named)].map((id) => !stateOf(machine, id) && `A transition names the unknown state '${id}'.`),
    ...transitions.filter(isRepeat).map(({ state, on }) => `The state '${state}' has two transitions on '${on}'.`),
    ...states.map((state) => flowFault(state, flows)),
    mode === 'each' && !subjectType && 'The mode "each" needs a subject type.',
    subjectType !== undefined &&
      types.get(subjectType)?.category !== 'work' &&
      !otherWork.includes(subjectType) &&
      `The subject type '${subjectType}' is not a type of work.`,
  ];
  return faults.filter((fault) => fault !== false);
}

/** Returns what is probably a mistake, though instances can run in spite of it. */
export function warningsOf(machine: Machine): string[] {
  const nextOf = new Map(machine.states.map(({ id }) => [id, exitsOf(machine, id).map(({ to }) => to)]));
  const reachableFrom = (start: string): Set<string> => {
    const reached = new Set([start]);
    for (const id of reached) for (const next of nextOf.get(id) ?? []) reached.add(next);
    return reached;
  };
  const reachable = reachableFrom(machine.initial);
  return machine.states.flatMap(({ id, final, flow }) => [
    ...(reachable.has(id) ? [] : [`The state '${id}' is unreachable from '${machine.initial}'.`]),
    ...([...reachableFrom(id)].some((other) => stateOf(machine, other)?.final)
      ? []
      : [`The state '${id}' is a dead end: no final state can be reached from it.`]),
    ...(final && flow ? [`The state '${id}' is final, so its flow never runs.`] : []),
  ]);
}

function flowFault({ id, flow: flowId }: MachineState, flows: readonly Flow[]): string | false {
  if (flowId === undefined) return false;
  const flow = flows.find((candidate) => candidate.id === flowId);
  if (!flow) return `The state '${id}' runs the unknown flow '${flowId}'.`;
  return !flow.ready && `The state '${id}' runs the flow '${flowId}', which is not ready. ${flow.problems.join(' ')}`;
}
