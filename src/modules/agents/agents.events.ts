import { event, Field, id, Optional, type EventsOf } from '../../core/index.js';
import { BLOCK_ID, BOARD_ID } from '../boards/index.js';
import { OUTCOME, type Outcome } from './turns/turns.dto.js';

class BotEvent {
  @Field(id('bot')) botId!: string;
}

class TurnEvent {
  @Field(id('turn')) turnId!: string;
  @Field(BOARD_ID) boardId!: string;
  @Optional(BLOCK_ID, 'Null for a turn on the whole map') branchId!: string | null;
}

class TurnEnded extends TurnEvent {
  @Field(OUTCOME) outcome!: Outcome;
}

export const BOT_EVENTS = {
  'bot.created': event(BotEvent, 'A Telegram bot was put on a map'),
  'bot.paired': event(BotEvent, 'A Telegram account was paired with a bot'),
  'bot.unpaired': event(BotEvent, 'A bot was unpaired, and given a new pairing code'),
  'bot.deleted': event(BotEvent, 'A bot was deleted'),
};

export const TURN_EVENTS = {
  'turn.started': event(TurnEvent, 'A delegated turn started'),
  'turn.progressed': event(TurnEvent, "A turn's worker said something or called a tool"),
  'turn.stopping': event(TurnEvent, 'A delegated turn was asked to stop'),
  'turn.ended': event(TurnEnded, 'A delegated turn ended'),
};

declare module '../../core/events.js' {
  interface Events extends EventsOf<typeof BOT_EVENTS & typeof TURN_EVENTS> {}
}
