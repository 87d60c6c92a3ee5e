import { count, Refusal } from '../../../core/index.js';
import { MAX_LINKS } from '../limits.js';

export type ParentLookup = (id: string) => string | null | undefined;

/** Why `source` cannot become the parent of `target`, or undefined when it can. */
export function whyNotSolid(parentOf: ParentLookup, source: string, target: string): string | undefined {
  if (parentOf(target)) return 'its target already has a parent';
  for (let above: string | null | undefined = source; above; above = parentOf(above)) {
    if (above === target) return 'it would close a cycle';
  }
  return undefined;
}

export function savedAsDashed(link: string, reason: string): string {
  return `${link} was saved as "goal" (dashed), because ${reason}.`;
}

/** The same for both directions, since two blocks share one link. */
export function pairKey(a: string, b: string): string {
  return a < b ? `${a} ${b}` : `${b} ${a}`;
}

export function requireRoomForLinks(total: number): void {
  if (total <= MAX_LINKS) return;
  throw new Refusal('refused', `A map holds ${count(MAX_LINKS, 'link')} at most. Delete some, or start a sub-map.`);
}
