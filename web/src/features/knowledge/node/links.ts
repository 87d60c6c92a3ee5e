import type { JoinNodesMutationVariables } from '../knowledge.generated';
import { nameOf } from '../paths';

export const CONTAINS = 'contains';

/** A link, as the operations that add and remove one take it. */
export function linkOf(from: string, relation: string, to: string, branch?: string): JoinNodesMutationVariables {
  const { source: dstSource, kind: dstKind, id: dstId } = nameOf(to);
  return { ...nameOf(from), relation, dstSource, dstKind, dstId, branch };
}
