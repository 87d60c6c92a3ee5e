import { Pencil } from 'lucide-react';
import { useState, type KeyboardEvent, type ReactNode } from 'react';
import { Notice } from './badge';
import { IconButton } from './button';
import styles from './editable.module.css';
import { Form } from './form';
import { Markdown, Source } from './rich-text';

interface EditableProps {
  label: string;
  value: string;
  /** What shows while it is empty. */
  placeholder?: string;
  /** Markdown in a text area, instead of one line. */
  isLong?: boolean;
  isReadOnly?: boolean;
  /** Send the version that is on screen: by now the person has seen any newer text of this field. */
  onSave(text: string): Promise<unknown>;
}

/** Text that is edited in place. What was typed outlasts a failure, and someone else's edit is shown before it is replaced. */
export function Editable({ label, value, placeholder, isLong, isReadOnly, onSave }: EditableProps): ReactNode {
  const [base, setBase] = useState<string>();
  const [isSaving, setIsSaving] = useState(false);
  const close = (): void => setBase(undefined);

  if (base === undefined) {
    return (
      <div className={styles.shown} onDoubleClick={() => isReadOnly || setBase(value)}>
        <div className="grow" onClick={() => isReadOnly || value || setBase(value)}>
          {value ? isLong ? <Markdown>{value}</Markdown> : value : <span className="soft">{placeholder}</span>}
        </div>
        {!isReadOnly && <IconButton icon={Pencil} label={`Edit ${label}`} onClick={() => setBase(value)} />}
      </div>
    );
  }

  async function save({ text = '' }: Record<string, string>): Promise<void> {
    setIsSaving(true);
    try {
      if (text !== base) await onSave(text);
      close();
    } finally {
      setIsSaving(false);
    }
  }
  const closeIfUntouched = (event: KeyboardEvent<HTMLInputElement | HTMLTextAreaElement>): void => {
    if (event.key === 'Escape' && (!isLong || event.currentTarget.value === base)) close();
  };
  const control = {
    name: 'text',
    'aria-label': label,
    defaultValue: base,
    placeholder,
    autoFocus: true,
    onKeyDown: closeIfUntouched,
  };
  const hasMovedOn = value !== base && !isSaving;
  return (
    <Form action={hasMovedOn ? 'Replace theirs' : 'Save'} onSubmit={save} onCancel={close}>
      {isLong ? <textarea {...control} /> : <input {...control} />}
      {hasMovedOn && (
        <>
          <Notice tone="amber">Someone changed this while you were typing. It now reads:</Notice>
          <Source>{value}</Source>
        </>
      )}
    </Form>
  );
}
