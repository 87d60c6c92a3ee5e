import { Refusal, type Db, type Principal, type Transactions } from '../../core/index.js';
import { isOperator } from './members/is-operator.js';

/** Any workspace's admin can make the operator a bound key, so the person alone is not enough. */
export async function actsAsOperator(db: Db, { userId, key }: Principal): Promise<boolean> {
  return key.kind === 'full' && !key.bound && isOperator(db, userId);
}

/** Guards what spans every workspace. `reason` completes "…, so it takes a full key". */
export async function requireOperator(store: Transactions, principal: Principal, reason: string): Promise<void> {
  if (await store.read((db) => actsAsOperator(db, principal))) return;
  throw new Refusal(
    'forbidden',
    `${reason}, so it takes a full key of the server's first admin that is not bound to one. ` +
      'Run the command on the server, or use a key from "throughline key create --full" there.',
  );
}
