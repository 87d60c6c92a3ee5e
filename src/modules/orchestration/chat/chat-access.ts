import { atLeast, quote, Refusal, type Context } from '../../../core/index.js';
import type { Chat } from './chat.dto.js';
import { subjectOf } from './chat.events.js';
import { findChat } from './chats.repository.js';

export async function requireChat(context: Context, code: string, argument = 'code'): Promise<Chat> {
  const chat = await findChat(context, code.toLowerCase());
  if (chat) return chat;
  throw new Refusal(
    'not_found',
    `\`${argument}\` ${quote(code)} is not a chat in this workspace. A person opens one, and its code is kbc- and six characters.`,
  );
}

/** Every write to a chat starts here. Writers take turns, so messages are numbered in order and delivered once. */
export async function lockChat(context: Context, code: string, argument = 'code'): Promise<Chat> {
  const { db, actor } = context;
  await db.lock(subjectOf(code));
  const chat = await requireChat(context, code, argument);
  // In someone else's chat, a viewer could direct a host that may edit.
  if (chat.openedBy === actor.userId || atLeast(actor.role, 'editor')) return chat;
  throw new Refusal(
    'forbidden',
    `A viewer takes part only in their own chats, and ${chat.code} is not yours. Open one.`,
  );
}
