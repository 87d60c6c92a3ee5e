import type { ReactNode } from 'react';
import { useViewer } from '~/app/viewer';
import { Dialog, FormDialog, Notice } from '~/ui';
import styles from './catalog.module.css';

export interface Entry {
  id: string;
  name: string | null;
  description?: string | null;
  problems?: string[];
}

export interface EditorProps<Edited extends Entry> {
  /** Absent for a new one. */
  entry?: Edited;
  /** The id to save it under. Throws if a new entry's name is taken. */
  idFor(name: string | null): string;
  onClose(): void;
}

interface FrameProps {
  noun: string;
  entry?: Entry;
  isWide?: boolean;
  onSave(): Promise<unknown>;
  onClose(): void;
  children: ReactNode;
}

/** The form of one entry. A viewer gets it to read. */
export function Editor({ noun, entry, onSave, children, ...dialog }: FrameProps): ReactNode {
  const { canEdit } = useViewer();
  const body = (
    <fieldset className={styles.body} disabled={!canEdit}>
      <Problems entry={entry} />
      {children}
    </fieldset>
  );
  if (!canEdit) {
    return (
      <Dialog title={entry?.name ?? noun} {...dialog}>
        {body}
      </Dialog>
    );
  }
  return (
    <FormDialog
      title={`${entry ? 'Edit' : 'New'} ${noun}`}
      action={entry ? 'Save' : 'Create'}
      onSubmit={onSave}
      {...dialog}
    >
      {body}
    </FormDialog>
  );
}

export function Problems({ entry }: { entry?: Entry }): ReactNode {
  return entry?.problems?.length ? <Notice tone="amber">{entry.problems.join('\n')}</Notice> : null;
}
