import { mutate } from '~/api';
import { UpdateCardDocument, type UpdateCardMutationVariables } from '../cards.generated';
import { RecordEvidenceDocument, SendBackDocument, ShipAndMergeDocument } from './writes.generated';

interface Seen {
  ref: string;
  version: number;
}

/** Send `version` with whatever replaces a text or rests on having read one. */
export function update({ ref }: { ref: string }, changes: Omit<UpdateCardMutationVariables, 'id'>): Promise<unknown> {
  return mutate(UpdateCardDocument, { id: ref, ...changes }).catch(explainConflict);
}

export function recordEvidence({ ref, version }: Seen, evidence: string, commit?: string): Promise<unknown> {
  return mutate(RecordEvidenceDocument, { id: ref, version, evidence, commit }).catch(explainConflict);
}

export function sendBack({ ref, version }: Seen, reason: string): Promise<unknown> {
  return mutate(SendBackDocument, { id: ref, version, reason }).catch(explainConflict);
}

export function shipAndMerge({ ref, version }: Seen, override?: string): Promise<unknown> {
  return mutate(ShipAndMergeDocument, { id: ref, version, override }).catch(explainConflict);
}

/** A branch's conflicts with main have the same code, and a sentence of their own. */
function explainConflict(error: Error & { code?: string; details?: { branch?: unknown } }): never {
  if (error.code !== 'conflict' || error.details?.branch) throw error;
  throw new Error('This was not saved, because the card changed just now. Look it over, and try again.');
}
