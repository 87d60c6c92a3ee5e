import { quote, Refusal } from '../../../core/index.js';
import { describeLink, type Link, type StoredNode } from '../graph/rows.js';

/** A rule of the graph that a change would break. */
export type Violation =
  | { rule: 'unfit'; node: StoredNode; problems: string[] }
  | { rule: 'branched_work'; node: StoredNode }
  | { rule: 'unknown_state'; node: StoredNode; states: string[] }
  | { rule: 'skipped_state'; node: StoredNode; from: string; adjacent: string[] }
  | { rule: 'self_link'; link: Link }
  /** A new link has `ends` that do not exist. */
  | { rule: 'missing_end'; link: Link; ends: string[] }
  /** An older link has `ends` that the change deletes. */
  | { rule: 'still_linked'; link: Link; ends: string[] }
  | { rule: 'second_parent'; link: Link; parent: string }
  /** `above` is the rest of the cycle, and `older` the first of those that the change did not make. */
  | { rule: 'cycle'; link: Link; above: Link[]; older?: Link };

export type Rule = Violation['rule'];

export function violationsOf<Name extends Rule>(
  violations: readonly Violation[],
  ...rules: Name[]
): Extract<Violation, { rule: Name }>[] {
  return violations.filter((each): each is Extract<Violation, { rule: Name }> => rules.includes(each.rule as Name));
}

export function refusalFor(violation: Violation): Refusal {
  return new Refusal('refused', explain(violation));
}

function explain(violation: Violation): string {
  switch (violation.rule) {
    case 'unfit':
      return violation.problems.join(' ');
    case 'branched_work':
      return `Work is not branched. Write ${violation.node.key} to main.`;
    case 'unknown_state': {
      const { node, states } = violation;
      return states.length > 0
        ? `\`state\` ${quote(node.state)} is not a state of '${node.kind}'. Its states are: ${states.join(', ')}.`
        : `${node.key} has no states, because '${node.kind}' is not a type in the category work.`;
    }
    case 'skipped_state':
      return `Work moves one state at a time. ${violation.node.key} is ${violation.from}, and can go to ${violation.adjacent.join(' or ')}.`;
    case 'self_link':
      return 'A node cannot link to itself. Choose another `dstId`.';
    case 'missing_end':
    case 'still_linked':
      return `The link ${describeLink(violation.link)} would be left without ${violation.ends.join(' and ')}.`;
    case 'second_parent':
      return `A node has one parent, and ${violation.link.dst} is in ${violation.parent}.`;
    case 'cycle':
      return `${violation.link.dst} already contains ${violation.link.src}, so that would close a cycle. Unlink them first.`;
  }
}
