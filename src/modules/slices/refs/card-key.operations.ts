import { NoInput, operation } from '../../../core/index.js';
import { ADMIN } from '../permissions.js';
import { CardKey, SetCardKeyInput } from './card-key.dto.js';
import { CardKeyService } from './card-key.service.js';

export const getCardKey = operation({
  name: 'cardKey',
  summary: "Read the key that the workspace's card refs begin with",
  route: 'GET /workspace/card-key',
  permission: ADMIN,
  input: NoInput,
  output: CardKey,
  service: CardKeyService,
  run: (keys, context) => keys.get(context),
});

export const setCardKey = operation({
  name: 'setCardKey',
  summary: "Change the workspace's card key; refs with a former key keep working",
  route: 'PUT /workspace/card-key',
  permission: ADMIN,
  input: SetCardKeyInput,
  output: CardKey,
  service: CardKeyService,
  run: (keys, context, { key }) => keys.set(context, key.toUpperCase()),
});
