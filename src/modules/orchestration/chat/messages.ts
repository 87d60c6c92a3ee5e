import type { Context, Db } from '../../../core/index.js';
import type { ChatMessage } from './chat.dto.js';
import { ChatEntity } from './chat.entity.js';
import { announce } from './chat.events.js';
import { insertMessage, newestMessages, undeliveredMessages, type MessageDraft } from './chats.repository.js';

const BATCH_ROWS = 50;
/** So many characters of JSON usually fit one MCP reply, with the guidance for a host. */
const BATCH_LENGTH = 24_000;

export async function appendMessage(context: Context, code: string, draft: MessageDraft): Promise<ChatMessage> {
  const message = await insertMessage(context, code, draft);
  announce(context, draft.from === 'person' ? 'chat.asked' : 'chat.answered', { code, seq: message.seq });
  return message;
}

export async function latestMessages(db: Db, code: string): Promise<ChatMessage[]> {
  return oneBatch(await newestMessages(db, code, BATCH_ROWS)).toReversed();
}

/** Returns the oldest of the people's messages that no host has been given, which from now on count as delivered. */
export async function takeUndelivered(db: Db, code: string): Promise<ChatMessage[]> {
  const batch = oneBatch(await undeliveredMessages(db, code, BATCH_ROWS));
  const last = batch.at(-1);
  if (last) await db.table(ChatEntity).update({ code }, { delivered: last.seq });
  return batch;
}

function oneBatch(messages: ChatMessage[]): ChatMessage[] {
  let length = 0;
  return messages.filter((message, index) => {
    length += JSON.stringify(message).length;
    return index === 0 || length <= BATCH_LENGTH;
  });
}
