import { choices, requireSlug, type Persona, type Types } from '../../knowledge-base/index.js';
import { requireDistinctIds } from '../definitions.js';
import type { FlowDefinition, FlowWorkItem, StoredFlow } from './flows.dto.js';

/** What a flow's names must be found in. */
export interface Catalog {
  types: Types;
  personas: Persona[];
  /** The kinds of work that are not types of node, such as cards. */
  otherWork: string[];
}

/** Turns every id into a slug, which is how the things that it names are known. */
export function normaliseFlow(flow: FlowDefinition): StoredFlow {
  const { targets, workItem, prompt } = flow;
  const slugOf = (name: string): string => requireSlug(name, 'flow');
  const optional = (name?: string): string | undefined => name && slugOf(name);
  const stages = prompt.stages.map(({ id, label = id }) => ({ id: slugOf(id), label }));
  requireDistinctIds(stages, 'flow.prompt.stages');
  return {
    ...flow,
    id: requireSlug(flow.id, 'flow.id'),
    name: flow.name ?? flow.id,
    targets: { personas: targets.personas.map(slugOf), nodeTypes: targets.nodeTypes.map(slugOf) },
    workItem: workItem && {
      required: workItem.required,
      kind: optional(workItem.kind),
      onStart: optional(workItem.onStart),
      onFinish: optional(workItem.onFinish),
      onFail: optional(workItem.onFail),
    },
    prompt: { ...prompt, stages },
  };
}

/** Returns what keeps a flow from being run. It is worked out on each read, since types and personas come and go. */
export function flowProblems(flow: FlowDefinition, catalog: Catalog): string[] {
  const { types, personas } = catalog;
  const { kind, targets } = flow;
  const problems = [
    !flow.enabled && 'It is not enabled.',
    flow.prompt.instructions.trim() === '' && 'It needs instructions in its prompt.',
    kind === 'ingest' && !flow.source && 'An ingest flow needs a source.',
    kind === 'analyse' && targets.personas.length === 0 && 'An analyse flow needs personas in its targets.',
    ...targets.personas.map((id) => !personas.some((persona) => persona.id === id) && `There is no persona '${id}'.`),
    ...targets.nodeTypes.map((id) => !types.has(id) && `There is no node type '${id}'.`),
    ...workProblems(flow.workItem, catalog),
  ];
  return problems.filter((problem) => problem !== false);
}

function workProblems(work: FlowWorkItem | undefined, { types, otherWork }: Catalog): string[] {
  if (!work?.kind) return [];
  const states = types.get(work.kind)?.states.map((state) => state.id) ?? [];
  if (states.length === 0 && !otherWork.includes(work.kind)) return [`'${work.kind}' is not a type of work.`];
  const unknown = [work.onStart, work.onFinish, work.onFail].filter((state) => state && !states.includes(state));
  if (states.length === 0)
    return unknown.map((state) => `A flow never moves a ${work.kind}, so take '${state}' out of its work item.`);
  return unknown.map((state) => `'${work.kind}' has no state '${state}'; its states are ${choices(states)}.`);
}
