// Whose report of a check counts over whose. Reports, withdrawals and their undoing all ask here.
import { isAssistant, quote, Refusal, type Actor } from '../../../core/index.js';
import type { CheckEntity } from './proof.entity.js';

type Report = Pick<CheckEntity, 'name' | 'status' | 'commit' | 'keyId' | 'keyName' | 'keyKind'>;

export function mayDisplace({ key }: Actor, standing: Report): boolean {
  return key.kind !== 'assistant' || standing.keyKind === 'assistant';
}

export function requireMayWithdraw(actor: Actor, { name, keyId, keyName, keyKind }: Report): void {
  if (!isAssistant(actor) || (keyId === actor.key.id && keyKind === actor.key.kind)) return;
  throw new Refusal(
    'forbidden',
    `The check ${quote(name)} was reported by ${quote(keyName)}. Only that key or a person may withdraw it.`,
  );
}

/** An undo withdraws one report, and brings back another. */
export function requireMayUndo(actor: Actor, removed: Report | null, restored: Report | null): void {
  if (removed) requireMayWithdraw(actor, removed);
  if (!restored || mayDisplace(actor, restored)) return;
  const { name, keyName } = restored;
  throw new Refusal('forbidden', `Only a person may bring back what ${quote(keyName)} reported for ${quote(name)}.`);
}

/** Such as `"tests" failed at 4f2a9c1`. */
export function describeReport({ name, status, commit }: Report): string {
  return `${quote(name)} ${status === 'pending' ? 'is pending' : status}${commit ? ` at ${commit.slice(0, 7)}` : ''}`;
}
