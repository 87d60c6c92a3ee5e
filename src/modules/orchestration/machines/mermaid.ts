import { exitsOf } from './machine-rules.js';
import type { Machine } from './machines.dto.js';

/** Ids and signals are slugs, which are safe as labels; as Mermaid's own ids their hyphens would not be. */
export function toMermaid(machine: Machine): string {
  const aliases = new Map(machine.states.map(({ id }, index) => [id, `s${index}`]));
  const arrow = (from: string, to: string, label = ''): string[] =>
    aliases.has(to) ? [`${aliases.get(from) ?? '[*]'} --> ${aliases.get(to)}${label}`] : [];
  const lines = [
    ...machine.states.map(
      ({ id, flow, mergeBranch }) =>
        `state "${id}${flow ? ` (runs ${flow})` : ''}${mergeBranch ? ' (merges)' : ''}" as ${aliases.get(id)}`,
    ),
    ...arrow('', machine.initial),
    ...machine.states.flatMap(({ id, final }) => [
      ...exitsOf(machine, id).flatMap(({ on, to }) => arrow(id, to, `: ${on}`)),
      ...(final ? [`${aliases.get(id)} --> [*]`] : []),
    ]),
  ];
  return ['stateDiagram-v2', ...lines].join('\n  ');
}
