import { Refusal, type Principal, type Transactions } from '../../core/index.js';
import { isOperator } from './members/is-operator.js';

/**
 * Guards what spans every workspace. Any workspace's admin can make the operator a bound key, so the person alone is not
 * enough. `reason` completes "…, so it takes a full key".
 */
export async function requireOperator(store: Transactions, { userId, key }: Principal, reason: string): Promise<void> {
  if ((await store.read((db) => isOperator(db, userId))) && key.kind === 'full' && !key.bound) return;
  throw new Refusal(
    'forbidden',
    `${reason}, so it takes a full key of the server's first admin that is not bound to one. ` +
      'Run the command on the server, or use a key from "throughline key create --full" there.',
  );
}
