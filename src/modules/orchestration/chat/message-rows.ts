import type { Context } from '../../../core/index.js';
import type { ChatMessage } from './chat.dto.js';
import { announce } from './chat.events.js';

const COLUMNS = 'seq, side AS from, text, show, user_id, at';
const BATCH_ROWS = 50;
/** In characters of JSON. It leaves room in one MCP reply, where a cut would lose what has been marked as delivered. */
const BATCH_LENGTH = 60_000;

type Draft = Pick<ChatMessage, 'from' | 'text' | 'show'>;

export async function appendMessage(context: Context, code: string, { from, text, show }: Draft): Promise<ChatMessage> {
  const message = await context.db.one<ChatMessage>(
    `INSERT INTO kb_chat_messages (chat, seq, side, text, show, user_id)
     SELECT $1, coalesce(max(seq), 0) + 1, $2, $3, $4, $5 FROM kb_chat_messages WHERE chat = $1 RETURNING ${COLUMNS}`,
    [code, from, text, JSON.stringify(show), context.actor.userId],
  );
  announce(context, from === 'person' ? 'chat.asked' : 'chat.answered', { code, seq: message.seq });
  return message;
}

export function messagesAfter({ db }: Context, code: string, seq: number, limit: number): Promise<ChatMessage[]> {
  const sql = `SELECT ${COLUMNS} FROM kb_chat_messages WHERE chat = $1 AND seq > $2::bigint ORDER BY seq LIMIT $3`;
  return db.rows(sql, [code, seq, limit]);
}

export async function latestMessages({ db }: Context, code: string): Promise<ChatMessage[]> {
  const sql = `SELECT ${COLUMNS} FROM kb_chat_messages WHERE chat = $1 ORDER BY seq DESC LIMIT ${BATCH_ROWS}`;
  return oneBatch(await db.rows(sql, [code])).toReversed();
}

/** The oldest of the people's messages that no host has been given, which from now on count as delivered. */
export async function takeUndelivered({ db }: Context, code: string): Promise<ChatMessage[]> {
  const undelivered = await db.rows<ChatMessage>(
    `SELECT ${COLUMNS} FROM kb_chat_messages
     WHERE chat = $1 AND side = 'person' AND seq > (SELECT delivered FROM kb_chats WHERE code = $1)
     ORDER BY seq LIMIT ${BATCH_ROWS}`,
    [code],
  );
  const batch = oneBatch(undelivered);
  const last = batch.at(-1);
  if (last) await db.rows('UPDATE kb_chats SET delivered = $2 WHERE code = $1', [code, last.seq]);
  return batch;
}

function oneBatch(messages: ChatMessage[]): ChatMessage[] {
  let length = 0;
  return messages.filter((message, index) => {
    length += JSON.stringify(message).length;
    return index === 0 || length <= BATCH_LENGTH;
  });
}
