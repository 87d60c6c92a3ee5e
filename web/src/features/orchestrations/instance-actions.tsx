import { RotateCw, Send } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { mutate } from '~/api';
import { attempt, Button, Field, FormDialog } from '~/ui';
import {
  CancelInstanceDocument,
  RetryInstanceDocument,
  SignalInstanceDocument,
  type FullInstanceFragment,
  type MachineFragment,
} from './orchestrations.generated';

interface Steered {
  instance: FullInstanceFragment;
  machine: MachineFragment;
}

export function InstanceActions({ instance, machine }: Steered): ReactNode {
  const { id, status } = instance;
  const [open, setOpen] = useState<'signal' | 'cancel'>();
  const close = (): void => setOpen(undefined);
  const signals = signalsFor({ instance, machine });
  return (
    <>
      {status !== 'done' && status !== 'cancelled' && (
        <Button onClick={() => setOpen('cancel')}>Cancel instance</Button>
      )}
      {status === 'stuck' && (
        <Button tone="primary" icon={RotateCw} onClick={() => attempt(mutate(RetryInstanceDocument, { id }))}>
          Retry
        </Button>
      )}
      {signals.length > 0 && (
        <Button tone="primary" icon={Send} onClick={() => setOpen('signal')}>
          Signal
        </Button>
      )}
      {open === 'signal' && (
        <FormDialog
          title="Send a signal"
          action="Send"
          onClose={close}
          onSubmit={({ signal = '', message }) =>
            mutate(SignalInstanceDocument, { id, signal, message: message || undefined })
          }
        >
          <Field label="Signal">
            <select name="signal" required>
              <option value="">Choose…</option>
              {signals.map((signal) => (
                <option key={signal}>{signal}</option>
              ))}
            </select>
          </Field>
          <Field label="Message" hint="Optional. The next assistant to work on it reads this.">
            <textarea name="message" />
          </Field>
        </FormDialog>
      )}
      {open === 'cancel' && (
        <FormDialog
          title="Cancel this instance?"
          action="Stop it for good"
          isDangerous
          onClose={close}
          onSubmit={() => mutate(CancelInstanceDocument, { id })}
        >
          <p>A run that holds it ends too. What has been written stays.</p>
        </FormDialog>
      )}
    </>
  );
}

/** None while it waits for a card to ship, which is what a reason in a merging state means. */
function signalsFor({ instance: { state, status, reason }, machine }: Steered): string[] {
  const awaitsMerge = reason && machine.states.find(({ id }) => id === state)?.mergeBranch;
  if (status !== 'waiting' || awaitsMerge) return [];
  const exits = machine.transitions?.filter((exit) => exit.state === state || exit.state === '*');
  return [...new Set(exits?.map(({ on }) => on))];
}
