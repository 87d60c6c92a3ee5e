import { columnsOf, type Context, type Db } from '../../../core/index.js';
import { MEMBERS_VIEW } from '../../identity/index.js';
import { BRANCHES_VIEW, MAIN } from '../../knowledge-base/index.js';
import { Chat, ChatMessage } from './chat.dto.js';
import { ChatEntity } from './chat.entity.js';

const CHAT_COLUMNS = `c.code, c.title, c.node, c.opened_by, c.created_at,
  coalesce((SELECT id FROM ${BRANCHES_VIEW} b WHERE (workspace_id, id) = (c.workspace_id, c.branch) AND status <> 'merged'), '${MAIN}') AS branch,
  EXISTS (SELECT FROM kb_chat_hosts WHERE chat = c.code) AS host_present`;
const MESSAGE_COLUMNS = 'seq, side AS from, text, show, user_id, at';

export type MessageDraft = Pick<ChatMessage, 'from' | 'text' | 'show'>;

export function findChat({ db, actor }: Context, code: string): Promise<Chat | undefined> {
  const sql = `SELECT ${CHAT_COLUMNS} FROM kb_chats c WHERE workspace_id = $1 AND code = $2`;
  return db.first(Chat, sql, [actor.workspace.id, code]);
}

export function chatsBefore({ db, actor }: Context, seq: number, limit: number): Promise<(Chat & { seq: number })[]> {
  return db.rows(
    { ...columnsOf(Chat), seq: Number },
    `SELECT seq, ${CHAT_COLUMNS} FROM kb_chats c WHERE workspace_id = $1 AND seq < $2 ORDER BY seq DESC LIMIT $3`,
    [actor.workspace.id, seq, limit],
  );
}

export function openerMayEdit({ db, actor }: Context, { openedBy }: Chat): Promise<boolean> {
  const sql = `SELECT EXISTS (SELECT FROM ${MEMBERS_VIEW} m WHERE workspace_id = $1 AND user_id = $2 AND role <> 'viewer')`;
  return db.value(Boolean, sql, [actor.workspace.id, openedBy]);
}

/** The caller holds the chat's lock, so no other message can take the same number. */
export function insertMessage({ db, actor }: Context, code: string, draft: MessageDraft): Promise<ChatMessage> {
  return db.one(
    ChatMessage,
    `INSERT INTO kb_chat_messages (chat, seq, side, text, show, user_id)
     SELECT $1, coalesce(max(seq), 0) + 1, $2, $3, $4, $5 FROM kb_chat_messages WHERE chat = $1 RETURNING ${MESSAGE_COLUMNS}`,
    [code, draft.from, draft.text, JSON.stringify(draft.show), actor.userId],
  );
}

export function messagesAfter(db: Db, code: string, seq: number, limit: number): Promise<ChatMessage[]> {
  const sql = `SELECT ${MESSAGE_COLUMNS} FROM kb_chat_messages WHERE chat = $1 AND seq > $2::bigint ORDER BY seq LIMIT $3`;
  return db.rows(ChatMessage, sql, [code, seq, limit]);
}

export function newestMessages(db: Db, code: string, limit: number): Promise<ChatMessage[]> {
  const sql = `SELECT ${MESSAGE_COLUMNS} FROM kb_chat_messages WHERE chat = $1 ORDER BY seq DESC LIMIT $2`;
  return db.rows(ChatMessage, sql, [code, limit]);
}

export function undeliveredMessages(db: Db, code: string, limit: number): Promise<ChatMessage[]> {
  return db.rows(
    ChatMessage,
    `SELECT ${MESSAGE_COLUMNS} FROM kb_chat_messages
     WHERE chat = $1 AND side = 'person' AND seq > (SELECT delivered FROM kb_chats WHERE code = $1) ORDER BY seq LIMIT $2`,
    [code, limit],
  );
}

/** The numbers of the first message that a wait took, and of the chat's newest at that moment. */
export interface Handover {
  first: number;
  newest: number;
}

/** Counts the messages as undelivered again, unless a host has spoken since, and so must have had them. */
export async function undeliver(db: Db, code: string, { first, newest }: Handover): Promise<void> {
  await db.run(
    `UPDATE kb_chats SET delivered = least(delivered, $2::integer - 1) WHERE code = $1
     AND NOT EXISTS (SELECT FROM kb_chat_messages WHERE chat = $1 AND seq > $3 AND side = 'assistant')`,
    [code, first, newest],
  );
}

export function hasLapsedHosts(db: Db): Promise<boolean> {
  return db.value(Boolean, 'SELECT EXISTS (SELECT FROM kb_chat_hosts WHERE lapses_at < now())');
}

/** Returns the chats that have lost their host. */
export function deleteLapsedHosts(db: Db): Promise<Pick<ChatEntity, 'workspaceId' | 'code'>[]> {
  return db.rows(
    columnsOf(ChatEntity, 'workspaceId', 'code'),
    'DELETE FROM kb_chat_hosts USING kb_chats WHERE code = chat AND lapses_at < now() RETURNING workspace_id, code',
  );
}
