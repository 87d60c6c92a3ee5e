import { atLeast, quote, Refusal, type Context } from '../../../core/index.js';
import { MAIN } from '../../knowledge-base/index.js';
import type { Chat } from './chat.dto.js';
import { subjectOf } from './chat.events.js';

export const CHAT_COLUMNS = `c.code, c.title, c.node, c.opened_by, c.created_at,
  coalesce((SELECT id FROM kb_branches WHERE (workspace_id, id) = (c.workspace_id, c.branch) AND status <> 'merged'), '${MAIN}') AS branch,
  EXISTS (SELECT FROM kb_chat_hosts WHERE chat = c.code) AS host_present`;

export async function findChat({ db, actor }: Context, code: string, argument = 'code'): Promise<Chat> {
  const chat = await db.first<Chat>(`SELECT ${CHAT_COLUMNS} FROM kb_chats c WHERE workspace_id = $1 AND code = $2`, [
    actor.workspace.id,
    code.toLowerCase(),
  ]);
  if (chat) return chat;
  throw new Refusal(
    'not_found',
    `\`${argument}\` ${quote(code)} is not a chat in this workspace. A person opens one, and its code is kbc- and six characters.`,
  );
}

/** The way into every write to a chat. Writers take turns, so messages are numbered in order and delivered once. */
export async function enterChat(context: Context, code: string, argument = 'code'): Promise<Chat> {
  const { db, actor } = context;
  await db.lock(subjectOf(code));
  const chat = await findChat(context, code, argument);
  // In someone else's chat, a viewer could direct a host that may edit.
  if (chat.openedBy === actor.userId || atLeast(actor.role, 'editor')) return chat;
  throw new Refusal(
    'forbidden',
    `A viewer takes part only in their own chats, and ${chat.code} is not yours. Open one.`,
  );
}
