import { useState, type KeyboardEvent, type ReactNode } from 'react';
import { mutate } from '~/api';
import { Form } from '~/ui';
import { SendChatMessageDocument } from './chats.generated';

export function Composer({ code }: { code: string }): ReactNode {
  const [text, setText] = useState('');

  // Emptied at once, so that the next message can be started; a failure puts this one back before it.
  async function send(): Promise<void> {
    if (!text.trim()) return;
    setText('');
    await mutate(SendChatMessageDocument, { code, text }).catch((error: Error) => {
      setText((since) => (since ? `${text}\n${since}` : text));
      throw error;
    });
  }

  return (
    <Form action="Send" onSubmit={send}>
      <textarea
        aria-label="Message"
        placeholder="Ask something. Enter sends, and Shift+Enter starts a line."
        maxLength={8000}
        autoFocus
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={sendOnEnter}
      />
    </Form>
  );
}

function sendOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.stopPropagation();
  event.currentTarget.form?.requestSubmit();
}
