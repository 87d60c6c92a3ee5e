// Whose report of a check counts over whose. Reports, withdrawals and their undoing all ask here.
import { isAssistant, quote, Refusal, type Actor } from '../../../core/index.js';
import type { CheckEntity } from './proof.entity.js';

/** What a check says, whoever reported it. */
export type Result = Pick<CheckEntity, 'name' | 'status' | 'commit'>;

export function mayDisplace({ key }: Actor, standing: Pick<CheckEntity, 'keyKind'>): boolean {
  return key.kind !== 'assistant' || standing.keyKind === 'assistant';
}

export function requireMayWithdraw(actor: Actor, { name, keyId, keyKind }: CheckEntity): void {
  if (!isAssistant(actor) || (keyId === actor.key.id && keyKind === actor.key.kind)) return;
  throw new Refusal(
    'forbidden',
    `Another key reported the check ${quote(name)}. Only that key or a person may withdraw it.`,
  );
}

/** An undo withdraws one report, and brings back another. */
export function requireMayUndo(actor: Actor, removed: CheckEntity | null, restored: CheckEntity | null): void {
  if (removed) requireMayWithdraw(actor, removed);
  if (!restored || mayDisplace(actor, restored)) return;
  throw new Refusal(
    'forbidden',
    `An integration or a person reported the check ${quote(restored.name)}. Only a person may bring that back.`,
  );
}

/** Such as `"tests" failed at 4f2a9c1`. */
export function describeResult({ name, status, commit }: Result): string {
  return `${quote(name)} ${status === 'pending' ? 'is pending' : status}${commit ? ` at ${commit.slice(0, 7)}` : ''}`;
}
