import { NoInput, operation, relation, shape } from '../../../core/index.js';
import { Person } from '../members/members.dto.js';
import { MembersService } from '../members/members.service.js';
import { ANY_KEY, PERSON } from '../permissions.js';
import { Caller, CreateKeyInput, Key, KeyIdInput, KeyPage, ListKeysInput, NewKey } from './keys.dto.js';
import { KeysService } from './keys.service.js';

export const getCaller = operation({
  name: 'me',
  summary: 'Say who this key acts for, where and with what limits',
  route: 'GET /me',
  permission: ANY_KEY,
  input: NoInput,
  output: Caller,
  service: KeysService,
  run: (keys, context) => keys.caller(context),
});

export const listKeys = operation({
  name: 'keys',
  summary: "List your keys, or as an admin all of the workspace's",
  route: 'GET /keys',
  permission: PERSON,
  input: ListKeysInput,
  output: KeyPage,
  service: KeysService,
  run: (keys, context, input) => keys.list(context, input),
});

export const createKey = operation({
  name: 'createKey',
  summary: 'Make a key; its secret is shown this once',
  route: 'POST /keys',
  creates: true,
  permission: PERSON,
  input: CreateKeyInput,
  output: NewKey,
  service: KeysService,
  run: (keys, context, input) => keys.create(context, input),
  replay: (key) => ({ ...key, secret: null }),
});

export const revokeKey = operation({
  name: 'revokeKey',
  summary: 'Revoke a key, at once and for good',
  route: 'DELETE /keys/{id}',
  permission: PERSON,
  input: KeyIdInput,
  output: Key,
  service: KeysService,
  run: (keys, context, { id }) => keys.revoke(context, id),
});

export const keyCreator = relation({
  on: Key,
  name: 'creator',
  summary: 'Who made it',
  type: shape(() => Person),
  permission: PERSON,
  service: MembersService,
  load: (members, context, keys) =>
    members.people(
      context,
      keys.map((key) => key.createdBy),
    ),
});
