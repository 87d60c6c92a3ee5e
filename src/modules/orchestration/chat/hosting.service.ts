import { Injectable } from '@nestjs/common';
import { EventFeed, type Context, type Steps } from '../../../core/index.js';
import { Views } from '../../knowledge-base/index.js';
import { Alarm } from './alarm.js';
import { lockChat } from './chat-access.js';
import { MAX_WAIT_SECONDS } from './chat.dto.js';
import type {
  Chat,
  ChatDelivery,
  ChatMessage,
  JoinedChat,
  SayInChatInput,
  ShownPiece,
  WaitInChatInput,
} from './chat.dto.js';
import { subjectOf } from './chat.events.js';
import { newestMessages, openerMayEdit, undeliver, type Handover } from './chats.repository.js';
import { guidanceFor } from './guidance.js';
import { appendMessage, latestMessages, takeUndelivered } from './messages.js';
import { checkPiece } from './pieces.js';
import { Presence } from './presence.js';

/** Chats as their hosts use them. */
@Injectable()
export class HostingService {
  /** The waits on each chat, oldest first. A message goes to one wait, so only the first is woken for it. */
  private readonly lines = new Map<string, Alarm[]>();

  constructor(
    private readonly views: Views,
    private readonly presence: Presence,
    private readonly feed: EventFeed,
  ) {}

  async join(context: Context, code: string): Promise<JoinedChat> {
    const chat = await this.lockAsHost(context, code);
    const messages = await latestMessages(context.db, chat.code);
    const guidance = guidanceFor(chat, await openerMayEdit(context, chat));
    return { chat, guidance, messages, earlier: (messages[0]?.seq ?? 1) - 1 };
  }

  async say(context: Context, { code, text, show: pieces = [] }: SayInChatInput): Promise<ChatMessage> {
    const chat = await this.lockAsHost(context, code);
    const view = await this.views.read(context, chat.branch);
    const show: ShownPiece[] = [];
    for (const [index, piece] of pieces.entries()) show.push(await checkPiece(view, piece, `show[${index}]`));
    return appendMessage(context, chat.code, { from: 'assistant', text, show });
  }

  async wait(steps: Steps<ChatDelivery>, { code, timeout = MAX_WAIT_SECONDS }: WaitInChatInput): Promise<ChatDelivery> {
    const alarm = new Alarm(timeout * 1000);
    steps.signal.addEventListener('abort', () => alarm.ring());
    // Listening starts before the first look, so that no message falls between the two.
    const leaveLine = this.joinLine(subjectOf(code), alarm);
    try {
      while (!steps.signal.aborted) {
        const delivery = await this.tryToDeliver(steps, code, alarm);
        if (delivery) return delivery;
        await steps.write((context) => this.lockAsHost(context, code));
        await alarm.sleep();
      }
      return { messages: [] };
    } finally {
      leaveLine();
      alarm.stop();
    }
  }

  /** Returns the way to leave. The first may leave a message behind, so the one who takes its place looks too. */
  private joinLine(chat: string, alarm: Alarm): () => void {
    const line = this.lines.get(chat) ?? [];
    this.lines.set(chat, line);
    line.push(alarm);
    const stopListening = this.feed.listen(({ type, subject }) => {
      if (type === 'chat.asked' && subject === chat && line[0] === alarm) alarm.ring();
    });
    return () => {
      stopListening();
      const place = line.indexOf(alarm);
      line.splice(place, 1);
      if (place === 0) line[0]?.ring();
      if (line.length === 0) this.lines.delete(chat);
    };
  }

  private async tryToDeliver(
    steps: Steps<ChatDelivery>,
    code: string,
    alarm: Alarm,
  ): Promise<ChatDelivery | undefined> {
    let handover: Handover | undefined;
    const delivery = await steps.tryToFinish(async (context) => {
      const chat = await this.lockAsHost(context, code);
      const messages = await takeUndelivered(context.db, chat.code);
      if (!messages[0]) return alarm.timeIsUp ? { messages } : undefined;
      const [newest] = await newestMessages(context.db, chat.code, 1);
      handover = { first: messages[0].seq, newest: newest!.seq };
      return { messages, branch: chat.branch };
    });
    if (delivery?.messages.length && handover) steps.ifCancelled(() => this.giveBack(steps, code, handover!));
    return delivery;
  }

  /** A wait in another process finds the messages when its time is up. */
  private async giveBack(steps: Steps<ChatDelivery>, code: string, handover: Handover): Promise<void> {
    await steps.write(async (context) => undeliver(context.db, (await lockChat(context, code)).code, handover));
    this.lines.get(subjectOf(code))?.[0]?.ring();
  }

  private async lockAsHost(context: Context, code: string): Promise<Chat> {
    const chat = await lockChat(context, code);
    await this.presence.renew(context, chat.code);
    return { ...chat, hostPresent: true };
  }
}
