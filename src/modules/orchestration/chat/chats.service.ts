import { randomInt } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  cutPage,
  Extends,
  pageSize,
  resumeAfter,
  type Context,
  type DomainEvent,
  type PageInput,
} from '../../../core/index.js';
import { BranchChats, MAIN, Views } from '../../knowledge-base/index.js';
import { CHAT_COLUMNS, enterChat, findChat } from './chat-rows.js';
import type {
  Chat,
  ChatChange,
  ChatMessage,
  ChatMessagePage,
  ChatMessagesInput,
  ChatPage,
  MoveChatInput,
  OpenChatInput,
  SendChatMessageInput,
} from './chat.dto.js';
import { announce } from './chat.events.js';
import { appendMessage, messagesAfter } from './message-rows.js';
import { findNode } from './pieces.js';

/** People read codes out and retype them, so look-alikes are left out. */
const CODE_ALPHABET = 'abcdefghjkmnpqrstuvwxyz23456789';

/** Chats as people use them. */
@Injectable()
@Extends(BranchChats)
export class ChatsService implements BranchChats {
  constructor(private readonly views: Views) {}

  async list({ db, actor }: Context, input: PageInput): Promise<ChatPage> {
    const found = await db.rows<Chat & { seq: number }>(
      `SELECT seq, ${CHAT_COLUMNS} FROM kb_chats c WHERE workspace_id = $1 AND seq < $2 ORDER BY seq DESC LIMIT $3`,
      [actor.workspace.id, ...resumeAfter(input, [Number.MAX_SAFE_INTEGER]), pageSize(input) + 1],
    );
    const { rows, cursor } = cutPage(found, input, (chat) => [chat.seq]);
    return { chats: rows.map(({ seq: _seq, ...chat }) => chat), cursor };
  }

  get(context: Context, code: string): Promise<Chat> {
    return findChat(context, code);
  }

  async open(context: Context, { title, node, branch }: OpenChatInput): Promise<Chat> {
    const { db, actor } = context;
    const view = await this.views.read(context, branch);
    const key = node && (await findNode(view, node, 'node')).key;
    let opened: { code: string } | undefined;
    while (!opened) {
      opened = await db.first(
        `INSERT INTO kb_chats (code, workspace_id, title, node, branch, opened_by)
         VALUES ($1, $2, $3, $4, nullif($5, '${MAIN}'), $6) ON CONFLICT (code) DO NOTHING RETURNING code`,
        [newCode(), actor.workspace.id, title, key, view.branch, actor.userId],
      );
    }
    announce(context, 'chat.opened', { code: opened.code, title });
    return findChat(context, opened.code);
  }

  async move(context: Context, input: MoveChatInput, argument = 'code'): Promise<Chat> {
    const chat = await enterChat(context, input.code, argument);
    const { branch } = await this.views.read(context, input.branch);
    if (branch === chat.branch) return chat;
    await context.db.rows(`UPDATE kb_chats SET branch = nullif($2, '${MAIN}') WHERE code = $1`, [chat.code, branch]);
    announce(context, 'chat.moved', { code: chat.code, branch });
    return { ...chat, branch };
  }

  async send(context: Context, { code, text }: SendChatMessageInput): Promise<ChatMessage> {
    const chat = await enterChat(context, code);
    return appendMessage(context, chat.code, { from: 'person', text, show: [] });
  }

  async messages(context: Context, input: ChatMessagesInput): Promise<ChatMessagePage> {
    const { code } = await findChat(context, input.code);
    const [after] = resumeAfter<[number]>(input, [0]);
    const found = await messagesAfter(context, code, after, pageSize(input) + 1);
    const { rows, cursor } = cutPage(found, input, (message) => [message.seq]);
    return { messages: rows, cursor };
  }

  async changeOf(context: Context, { type, data }: DomainEvent): Promise<ChatChange> {
    const chat = await findChat(context, data.code as string);
    const [message] = typeof data.seq === 'number' ? await messagesAfter(context, chat.code, data.seq - 1, 1) : [];
    return { type, chat, message };
  }
}

function newCode(): string {
  return `kbc-${Array.from({ length: 6 }, () => CODE_ALPHABET[randomInt(CODE_ALPHABET.length)]).join('')}`;
}
