import {
  cloneElement,
  useId,
  useState,
  type ComponentProps,
  type KeyboardEvent,
  type ReactElement,
  type ReactNode,
  type SubmitEvent,
} from 'react';
import { Notice } from './badge';
import { Button } from './button';
import styles from './form.module.css';

export interface FormProps {
  /** The label of the button that submits it. */
  action: string;
  /** Gets the named controls' values. If it throws, the form shows why and keeps what was typed. */
  onSubmit(values: Record<string, string>, data: FormData): Promise<unknown>;
  onCancel?(): void;
  /** Empties the controls once it has gone through. */
  resets?: boolean;
  isDangerous?: boolean;
  children?: ReactNode;
}

export function Form({ action, onSubmit, onCancel, resets, isDangerous, children }: FormProps): ReactNode {
  const [isBusy, setIsBusy] = useState(false);
  const [failure, setFailure] = useState<string>();

  async function submit(event: SubmitEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    // A dialog's form may be rendered inside another.
    event.stopPropagation();
    if (isBusy) return;
    const form = event.currentTarget;
    const data = new FormData(form);
    setIsBusy(true);
    try {
      await onSubmit(Object.fromEntries(data) as Record<string, string>, data);
      setFailure(undefined);
      if (resets) form.reset();
    } catch (error) {
      setFailure((error as Error).message);
    }
    setIsBusy(false);
  }

  return (
    <form className={styles.form} onSubmit={submit} onKeyDown={submitOnModEnter} aria-busy={isBusy}>
      {children}
      {failure && <Notice tone="red">{failure}</Notice>}
      <div className={styles.actions}>
        {onCancel && <Button onClick={onCancel}>Cancel</Button>}
        <Button type="submit" tone={isDangerous ? 'danger' : 'primary'}>
          {action}
        </Button>
      </div>
    </form>
  );
}

export function submitOnModEnter(event: KeyboardEvent<HTMLFormElement>): void {
  if (event.key !== 'Enter' || !(event.metaKey || event.ctrlKey)) return;
  event.preventDefault();
  event.stopPropagation();
  event.currentTarget.requestSubmit();
}

interface FieldProps {
  label: string;
  hint?: ReactNode;
  /** One input, select or textarea. */
  children: ReactElement<{ id?: string; 'aria-describedby'?: string }>;
}

export function Field({ label, hint, children }: FieldProps): ReactNode {
  const id = useId();
  return (
    <div className={styles.field}>
      <label htmlFor={id}>{label}</label>
      {cloneElement(children, { id, 'aria-describedby': hint ? `${id}-hint` : undefined })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export function Checkbox({ label, ...props }: { label: ReactNode } & ComponentProps<'input'>): ReactNode {
  return (
    <label className={styles.checkbox}>
      <input type="checkbox" {...props} /> {label}
    </label>
  );
}
