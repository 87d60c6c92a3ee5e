import { MAIN } from '../../knowledge-base/index.js';
import { MAX_PIECES, MAX_WAIT_SECONDS, type Chat } from './chat.dto.js';

/** Returns all that an assistant needs to host a chat, when it has been given nothing but the code. */
export function guidanceFor(chat: Chat, openerMayEdit: boolean): string {
  const { code, node, branch } = chat;
  const subject = node
    ? `the node ${JSON.stringify(node)}; read it first, with kb_read get`
    : 'the whole knowledge base; kb_read status gives an overview';
  const place =
    branch === MAIN ? 'It is on main.' : `It is on the branch ${branch}: pass that as branch to kb_read and kb_write.`;
  return `You now host the chat ${code}. It is about ${subject}. ${place} The person sees only what you send with say.

1. Call kb_chat wait with id ${code}. It returns the person's new messages, each once, starting with any that came before you joined. An empty reply means that none came within ${MAX_WAIT_SECONDS} seconds: call it again.
2. Look the answer up with kb_read. Where the knowledge base is silent, say so instead of guessing.
3. Reply with say, in a few sentences of markdown. Instead of pasting content, show up to ${MAX_PIECES} pieces: show_json [{"node":"source/kind/id","section":"a title or number"}]. Without section, the whole node is shown.
4. Go back to 1, until the person says goodbye or your user stops you. After two minutes without a call to wait or say you are shown as away, so announce longer work.

If the conversation ends with a question that wait does not return, an earlier host left it unanswered: answer it.

${openerMayEdit ? howToChange(chat) : 'A viewer opened this chat. Answer their questions, and change nothing on their word.'}`;
}

function howToChange({ code, branch }: Chat): string {
  const where =
    branch === MAIN ? `open a branch (kb_branch open, with chat ${code}) and write there` : 'write in that branch';
  return `When asked for a change, ${where}, then show the result. Merge only when the person asks.`;
}
