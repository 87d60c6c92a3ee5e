import { longOperation, operation, watch } from '../../../core/index.js';
import { DelegationService } from './delegation.service.js';
import { MapChat } from './map-chat.js';
import { DELEGATE, READ_MAP_CHAT } from './permissions.js';
import { chatOf } from './turn-record.js';
import { DelegateInput, MapChatInput, PlaceInput, Turn, TurnInput, TurnPage, TurnResult } from './turns.dto.js';

export const delegate = longOperation({
  name: 'delegate',
  summary: 'Have a model on the server do a task in a branch, or on a whole map, that you own',
  route: 'POST /turns',
  permission: DELEGATE,
  outlivesCaller: true,
  input: DelegateInput,
  output: TurnResult,
  service: DelegationService,
  runInSteps: (delegation, steps, input) => delegation.delegate(steps, input),
});

export const stopTurn = operation({
  name: 'stopTurn',
  summary: 'Stop a delegated turn on a map that you own. What it has changed stays',
  route: 'POST /turns/{id}/stop',
  permission: DELEGATE,
  input: TurnInput,
  output: Turn,
  service: MapChat,
  run: (chat, context, input) => chat.stop(context, input),
});

export const readMapChat = operation({
  name: 'mapChat',
  summary: 'Read the delegated turns of a map that you own, or of one branch, newest first',
  route: 'GET /boards/{id}/chat',
  permission: READ_MAP_CHAT,
  input: MapChatInput,
  output: TurnPage,
  service: MapChat,
  run: (chat, context, input) => chat.read(context, input),
});

export const turnChanged = watch({
  name: 'turnChanged',
  summary: 'Follow the delegated turns of a map that you own, or of one branch',
  permission: READ_MAP_CHAT,
  input: PlaceInput,
  output: Turn,
  service: MapChat,
  requireAccess: (chat, context, { id }) => chat.requireOwner(context, id),
  families: ['turn'],
  matches: ({ subject, data }, { id, branchId = null }) => subject === chatOf(id) && data.branchId === branchId,
  present: (chat, context, { data }) => chat.turn(context, data.turnId),
});
