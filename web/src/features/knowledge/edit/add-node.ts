import { ApiError, mutate } from '~/api';
import { AddNodeDocument } from '../knowledge.generated';
import { contentOf, type Draft } from './draft';

/** With this version, saving refuses to replace a node that has the same key. */
const NO_VERSION = 0;

/** Answers with the new node's key. */
export async function addNode(
  place: { source: string; kind: string; id: string; branch?: string },
  draft: Draft,
): Promise<string> {
  const node = { title: draft.title, uri: draft.uri || undefined, content: contentOf(draft) };
  try {
    return (await mutate(AddNodeDocument, { ...place, ...node, version: NO_VERSION })).saveNode.key;
  } catch (error) {
    if (!(error instanceof ApiError && error.code === 'conflict')) throw error;
    throw new Error(`Another node of this kind has the id “${place.id}”. Choose a different id.`, { cause: error });
  }
}
