import { mutate } from '~/api';
import { UpdateCardDocument, type UpdateCardMutationVariables } from '../cards.generated';
import { RecordEvidenceDocument, type CardFragment } from './card.generated';

/** Send `version` with whatever replaces a text or rests on having read one. */
export function update({ ref }: CardFragment, changes: Omit<UpdateCardMutationVariables, 'id'>): Promise<unknown> {
  return mutate(UpdateCardDocument, { id: ref, ...changes }).catch(explainConflict);
}

export function recordEvidence({ ref, version }: CardFragment, evidence: string): Promise<unknown> {
  return mutate(RecordEvidenceDocument, { id: ref, version, evidence }).catch(explainConflict);
}

function explainConflict(error: Error & { code?: string }): never {
  if (error.code !== 'conflict') throw error;
  throw new Error('This was not saved, because the card changed just now. Look it over, and try again.');
}
