import {
  boolean,
  choice,
  Field,
  id,
  line,
  list,
  Optional,
  shape,
  text,
  time,
  type ValueOf,
} from '../../../../core/index.js';
import { BOARD_ID } from '../../../boards/index.js';

const BOT_ID = id('bot');
const NAME = line(100);
const BOT_STATE = choice('BotState', ['starting', 'polling', 'retrying', 'ended']);

export class Bot {
  @Field(BOT_ID) id!: string;
  @Field(NAME) name!: string;
  @Field(NAME, 'In Telegram, without the @') username!: string;
  @Field(BOARD_ID) boardId!: string;
  @Field(id('key'), 'The key that it acts through') keyId!: string;
  @Field(boolean) paired!: boolean;
  @Optional(line(200), 'The Telegram account that it listens to') pairedWith!: string | null;
  @Optional(time, 'Until when the pairing code works; null when none does') codeExpiresAt!: string | null;
  @Field(BOT_STATE, 'It has ended once its key is revoked or its map deleted') state!: ValueOf<typeof BOT_STATE>;
  @Optional(text()) lastProblem!: string | null;
  @Optional(time) lastProblemAt!: string | null;
  @Field(time) createdAt!: string;
}

export class BotWithCode extends Bot {
  @Optional(line(20), 'Shown once: null when an Idempotency-Key repeats the call') pairingCode!: string | null;
}

export class BotList {
  @Field(list(shape(() => Bot)), 'Oldest first') bots!: Bot[];
}

export class CreateBotInput {
  // It has no pattern, because a refusal for one repeats the value.
  @Field(line(200), 'From @BotFather') token!: string;
  @Field(BOARD_ID, 'A map that you own') boardId!: string;
  @Optional(NAME, "By default, the bot's @username") name?: string;
}

export class BotIdInput {
  @Field(BOT_ID) id!: string;
}
