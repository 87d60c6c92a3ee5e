import { X } from 'lucide-react';
import { useState, type ReactNode, type RefObject, type SubmitEvent } from 'react';
import { Link } from 'react-router';
import { queries, request, to } from '~/api';
import { Button, IconButton, Notice } from '~/ui';
import { CaptureCardDocument } from './cards.generated';
import styles from './cards.module.css';
import { inTurn } from './in-turn';

interface Unsaved {
  title: string;
  reason: string;
}

interface CaptureProps {
  input: RefObject<HTMLInputElement | null>;
  isOpen: boolean;
  onClose(): void;
}

/** The field is free again at once. A title that could not be saved stays below it, to be tried again. */
export function Capture({ input, isOpen, onClose }: CaptureProps): ReactNode {
  const [waiting, setWaiting] = useState(0);
  const [latest, setLatest] = useState<string>();
  const [unsaved, setUnsaved] = useState<Unsaved[]>([]);
  const forget = (entry: Unsaved): void => setUnsaved((all) => all.filter((other) => other !== entry));

  async function add(title: string): Promise<void> {
    setWaiting((count) => count + 1);
    try {
      const { createSlice } = await inTurn(() => request(CaptureCardDocument, { title }));
      setLatest(createSlice.ref);
      void queries.invalidateQueries();
    } catch (error) {
      setUnsaved((all) => [...all, { title, reason: (error as Error).message }]);
    }
    setWaiting((count) => count - 1);
  }

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const title = input.current!.value.trim();
    event.currentTarget.reset();
    if (title) void add(title);
  }

  if (!isOpen && unsaved.length === 0) return null;
  return (
    <div className={styles.capture}>
      <form className="row" onSubmit={submit}>
        <input
          ref={input}
          className="grow"
          aria-label="New card"
          placeholder="Capture a card in the Inbox, and press Enter"
          maxLength={500}
          autoComplete="off"
          onKeyDown={({ key, currentTarget }) => key === 'Escape' && (currentTarget.blur(), onClose())}
        />
        <span role="status" className="soft small">
          {waiting > 0 ? `Adding ${waiting}…` : latest && <Link to={to('cards', latest)}>Added {latest}</Link>}
        </span>
        <Button type="submit">Add</Button>
      </form>
      {unsaved.map((entry, index) => (
        <Notice key={index} tone="red">
          <div className="row">
            <span className="grow">
              “{entry.title}” was not added. {entry.reason}
            </span>
            <Button onClick={() => (forget(entry), add(entry.title))}>Try again</Button>
            <IconButton icon={X} label="Discard" onClick={() => forget(entry)} />
          </div>
        </Notice>
      ))}
    </div>
  );
}
