// The relations by which one card waits for another.
import { ExtensionPoint, type Context } from '../../core/index.js';
import { BLOCKS, type LinkDraft } from './item-links.js';

const WAITS_FOR = ['depends-on', 'blocked-by', 'is-blocked-by'];

/** The cards' module knows which blockers cannot stand, since their parts have a say in it. */
export interface BlockerRule {
  /** Returns those of the links that close a cycle. They are already written. */
  closingCycles(context: Context, links: readonly LinkDraft[]): Promise<LinkDraft[]>;
}

export const BlockerRule = new ExtensionPoint<BlockerRule>('BlockerRule');

export function normaliseRelation(relation: string): string {
  return relation.toLowerCase().replaceAll(/[\s_]+/g, '-');
}

/** Returns a link between two cards as it is stored: one that says "waits for" is `blocks`, the other way round. */
export function asStoredBetweenCards<End>(link: { from: End; relation: string; to: End }): typeof link {
  return WAITS_FOR.includes(link.relation) ? { from: link.to, relation: BLOCKS, to: link.from } : link;
}
