import { NoInput, operation, type Permission } from '../../../../core/index.js';
import { Bot, BotIdInput, BotList, BotWithCode, CreateBotInput } from './bots.dto.js';
import { BotsService } from './bots.service.js';

const PERSON: Permission = { role: 'viewer', reach: 'full', toolset: 'any' };
const EDITOR: Permission = { ...PERSON, role: 'editor' };

const withoutCode = (bot: BotWithCode): BotWithCode => ({ ...bot, pairingCode: null });

export const listBots = operation({
  name: 'bots',
  summary: 'List your Telegram bots, and how each is doing',
  route: 'GET /bots',
  permission: PERSON,
  input: NoInput,
  output: BotList,
  service: BotsService,
  run: (bots, context) => bots.list(context),
});

export const createBot = operation({
  name: 'createBot',
  summary: 'Put a Telegram bot on a map of yours; the pairing code is shown this once',
  route: 'POST /bots',
  creates: true,
  permission: EDITOR,
  input: CreateBotInput,
  output: BotWithCode,
  service: BotsService,
  prepare: (bots, { token }) => bots.identify(token),
  run: (bots, context, input, identity) => bots.create(context, input, identity),
  replay: withoutCode,
});

export const renewPairingCode = operation({
  name: 'renewBotPairingCode',
  summary: 'Unpair a bot and get a new pairing code, shown this once',
  route: 'POST /bots/{id}/pairing-code',
  permission: PERSON,
  input: BotIdInput,
  output: BotWithCode,
  service: BotsService,
  run: (bots, context, { id }) => bots.renewCode(context, id),
  replay: withoutCode,
});

export const deleteBot = operation({
  name: 'deleteBot',
  summary: 'Delete a bot, with its token, and revoke its key',
  route: 'DELETE /bots/{id}',
  permission: PERSON,
  input: BotIdInput,
  output: Bot,
  service: BotsService,
  run: (bots, context, { id }) => bots.delete(context, id),
});
