import { line, MAX_PAGE_SIZE, Optional, withoutNulls } from '../../../core/index.js';
import { joinChat, listChatMessages, moveChat, sayInChat, waitInChat } from '../../../modules/orchestration/index.js';
import type { Chat, ChatMessage } from '../../../modules/orchestration/index.js';
import { actionTool } from '../action-tool.js';
import { pagedReply } from '../fitting-page.js';
import { snakeAction as action } from '../operation-tool.js';
import type { Tool } from '../tool.js';
import { asJsonText, KNOWLEDGE_TOOL } from './knowledge.tools.js';

const byId = { code: { name: 'id' } };

class BranchAsText {
  @Optional(line(600)) text?: string;
}

function chatRow({ code, title, node, branch }: Chat): object {
  return withoutNulls({ id: code, title, node, branch });
}

function messageRow({ seq, from, text, show }: ChatMessage): object {
  const pieces = show.map(({ node, section }) => withoutNulls({ node, section }));
  return { seq, from, text, show: pieces.length > 0 ? pieces : undefined };
}

const chat = actionTool({
  ...KNOWLEDGE_TOOL,
  name: 'kb_chat',
  destructive: false,
  description: `Host a person's chat about the knowledge base. id is the code (kbc-…) that they give you.
join: its subject, the conversation and how to host; start here.
wait (timeout): their new messages, each once; if empty, wait again.
say (text; show_json): reply in short markdown.
history: every message.
branch (text): move the chat to that branch; empty is main.`,
  describe: {
    timeout: 'Seconds, up to 50',
    show_json: 'Up to 4: [{"node":"source/kind/id","section":"title or number"}]',
  },
  actions: {
    join: action({
      operation: joinChat,
      arguments: byId,
      reply: ({ chat: joined, guidance, messages, earlier }) => ({
        ...chatRow(joined),
        guidance,
        messages: messages.map(messageRow),
        ...(earlier > 0 && { truncated: true, notice: 'These are the latest messages. history has them all.' }),
      }),
    }),
    wait: action({
      operation: waitInChat,
      arguments: byId,
      reply: ({ messages, branch }) => ({ messages: messages.map(messageRow), branch }),
    }),
    say: action({
      operation: sayInChat,
      arguments: { ...byId, show: asJsonText('show_json') },
      // A single piece often comes without the list around it.
      prepare: ({ show, ...input }) => ({ ...input, show: typeof show === 'object' ? [show].flat() : show }),
      reply: ({ seq, show }) => ({ seq, shown: show.length }),
    }),
    history: action({
      operation: listChatMessages,
      arguments: byId,
      prepare: (input) => ({ ...input, limit: input.limit || MAX_PAGE_SIZE }),
      reply: pagedReply(listChatMessages, 'messages', messageRow),
    }),
    branch: action({
      operation: moveChat,
      arguments: byId,
      // The other knowledge tools call it `branch`, so that is accepted too.
      options: BranchAsText,
      prepare: (input, { options }) => ({ ...input, branch: options.text ?? input.branch }),
      reply: chatRow,
    }),
  },
});

export const CHAT_TOOLS: Tool[] = [chat];
