import { useState, type ReactNode } from 'react';
import { mutate } from '~/api';
import { Field, FormDialog } from '~/ui';
import { Options } from '../shared/parts';
import { ChooseModelDocument, type ChoiceFragment } from './model.generated';

export const PROVIDERS: Record<string, string> = { anthropic: 'Anthropic', 'openai-compatible': 'OpenAI-compatible' };

interface ModelDialogProps {
  /** Whose turns it may be for. The empty id stands for all of the person's. */
  users: { id: string; name: string }[];
  choice?: ChoiceFragment;
  onClose(): void;
}

export function ModelDialog({ users, choice, onClose }: ModelDialogProps): ReactNode {
  const [provider, setProvider] = useState(choice?.provider ?? 'anthropic');
  const isAnthropic = provider === 'anthropic';
  function save({ keyId, model = '', url, secret }: Record<string, string>): Promise<unknown> {
    return mutate(ChooseModelDocument, {
      provider,
      model,
      keyId: keyId || undefined,
      url: url || undefined,
      secret: secret || undefined,
    });
  }
  return (
    <FormDialog title={choice ? 'Change the model' : 'Add a model'} action="Save" onSubmit={save} onClose={onClose}>
      <Field label="Used for">
        <select name="keyId">
          <Options of={users} />
        </select>
      </Field>
      <Field label="Provider">
        <select value={provider} onChange={(event) => setProvider(event.target.value)}>
          <Options of={Object.entries(PROVIDERS).map(([id, name]) => ({ id, name }))} />
        </select>
      </Field>
      <Field label="Model name">
        <input name="model" defaultValue={choice?.model} autoComplete="off" required />
      </Field>
      <Field
        label="Address"
        hint={isAnthropic ? 'Leave it empty for Anthropic’s own.' : 'The base of the API, which often ends in /v1.'}
      >
        <input name="url" type="url" defaultValue={choice?.url ?? ''} required={!isAnthropic} />
      </Field>
      <Field
        label="Provider key"
        hint={
          choice?.hasSecret
            ? 'Enter it again: saving replaces the stored key.'
            : 'Stored encrypted, and never shown again.'
        }
      >
        <input name="secret" type="password" autoComplete="new-password" required={isAnthropic} />
      </Field>
    </FormDialog>
  );
}
