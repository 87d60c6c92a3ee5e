import type { ReactNode } from 'react';
import { Field, FormDialog } from '~/ui';
import { wordsOf } from '../shared/values';
import type { ListedWebhookFragment } from './webhooks.generated';

export type WebhookFields = Pick<ListedWebhookFragment, 'url' | 'description' | 'types'>;

interface WebhookDialogProps {
  webhook?: WebhookFields;
  onSave(fields: WebhookFields): Promise<unknown>;
  onClose(): void;
}

export function WebhookDialog({ webhook, onSave, onClose }: WebhookDialogProps): ReactNode {
  return (
    <FormDialog
      title={webhook ? 'Edit webhook' : 'Add a webhook'}
      action="Save"
      onClose={onClose}
      onSubmit={({ url = '', description, types }) =>
        onSave({ url, description: description || null, types: wordsOf(types) })
      }
    >
      <Field label="Address">
        <input name="url" type="url" defaultValue={webhook?.url} placeholder="https://" required />
      </Field>
      <Field label="Description">
        <input name="description" defaultValue={webhook?.description ?? ''} />
      </Field>
      <Field
        label="Events"
        hint="Types or whole families, such as slice.shipped for a shipped card, or board.* for maps."
      >
        <input name="types" defaultValue={webhook?.types.join(', ')} placeholder="Every event" />
      </Field>
    </FormDialog>
  );
}
