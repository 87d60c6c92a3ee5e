import { randomInt } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  cutPage,
  Extends,
  pageSize,
  resumeAfter,
  type Context,
  type EventIn,
  type PageInput,
} from '../../../core/index.js';
import { BranchChats, MAIN, Views } from '../../knowledge-base/index.js';
import { lockChat, requireChat } from './chat-access.js';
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
import { ChatEntity } from './chat.entity.js';
import { announce } from './chat.events.js';
import { chatsBefore, messagesAfter } from './chats.repository.js';
import { appendMessage } from './messages.js';
import { findNode } from './pieces.js';

/** People read codes out and retype them, so look-alikes are left out. */
const CODE_ALPHABET = 'abcdefghjkmnpqrstuvwxyz23456789';

/** Chats as people use them. */
@Injectable()
@Extends(BranchChats)
export class ChatsService implements BranchChats {
  constructor(private readonly views: Views) {}

  async list(context: Context, input: PageInput): Promise<ChatPage> {
    const [before] = resumeAfter<[number]>(input, [Number.MAX_SAFE_INTEGER]);
    const found = await chatsBefore(context, before, pageSize(input) + 1);
    const { rows, cursor } = cutPage(found, input, (chat) => [chat.seq]);
    return { chats: rows.map(({ seq: _seq, ...chat }) => chat), cursor };
  }

  get(context: Context, code: string): Promise<Chat> {
    return requireChat(context, code);
  }

  async open(context: Context, { title, node, branch }: OpenChatInput): Promise<Chat> {
    const { db, actor } = context;
    const view = await this.views.read(context, branch);
    const key = node && (await findNode(view, node, 'node')).key;
    const chat = {
      workspaceId: actor.workspace.id,
      title,
      node: key,
      branch: storedBranch(view.branch),
      openedBy: actor.userId,
    };
    let opened: ChatEntity | undefined;
    while (!opened) opened = await db.table(ChatEntity).insertIfAbsent({ ...chat, code: newCode() });
    announce(context, 'chat.opened', { code: opened.code, title });
    return requireChat(context, opened.code);
  }

  async move(context: Context, input: MoveChatInput, argument = 'code'): Promise<Chat> {
    const chat = await lockChat(context, input.code, argument);
    const { branch } = await this.views.read(context, input.branch);
    if (branch === chat.branch) return chat;
    await context.db.table(ChatEntity).update({ code: chat.code }, { branch: storedBranch(branch) });
    announce(context, 'chat.moved', { code: chat.code, branch });
    return { ...chat, branch };
  }

  async send(context: Context, { code, text }: SendChatMessageInput): Promise<ChatMessage> {
    const chat = await lockChat(context, code);
    return appendMessage(context, chat.code, { from: 'person', text, show: [] });
  }

  async messages(context: Context, input: ChatMessagesInput): Promise<ChatMessagePage> {
    const { code } = await requireChat(context, input.code);
    const [after] = resumeAfter<[number]>(input, [0]);
    const found = await messagesAfter(context.db, code, after, pageSize(input) + 1);
    const { rows, cursor } = cutPage(found, input, (message) => [message.seq]);
    return { messages: rows, cursor };
  }

  async changeOf(context: Context, { type, data }: EventIn<'chat'>): Promise<ChatChange> {
    const chat = await requireChat(context, data.code);
    const [message] = 'seq' in data ? await messagesAfter(context.db, chat.code, data.seq - 1, 1) : [];
    return { type, chat, message };
  }
}

function storedBranch(branch: string): string | null {
  return branch === MAIN ? null : branch;
}

function newCode(): string {
  return `kbc-${Array.from({ length: 6 }, () => CODE_ALPHABET[randomInt(CODE_ALPHABET.length)]).join('')}`;
}
