import { randomUUID } from 'node:crypto';
import { fieldsOf, type Db, type Values } from '../../../core/index.js';
import { KeyEntity } from './key.entity.js';
import { Key } from './keys.dto.js';
import { hashSecret } from './secrets.js';

type KeyDraft = Values<KeyEntity> &
  Pick<KeyEntity, 'name' | 'kind' | 'userId' | 'workspaceId' | 'bound' | 'createdBy'> & { secret: string };

export async function insertKey(db: Db, { secret, ...draft }: KeyDraft): Promise<Key> {
  return toKey(await db.table(KeyEntity).insertOne({ ...draft, id: randomUUID(), secretHash: hashSecret(secret) }));
}

/** Copies only the fields that `Key` declares, so that neither the hash nor a later column reaches a reply. */
export function toKey(row: Key): Key {
  return Object.assign({}, ...fieldsOf(Key).map(({ name }) => ({ [name]: row[name as keyof Key] })));
}
