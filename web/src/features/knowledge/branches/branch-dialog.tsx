import { useState, type ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { mutate, to } from '~/api';
import { Field, FormDialog } from '~/ui';
import { StartBranchDocument, UpdateBranchDocument } from './branches.generated';
import { ItemField } from './item-field';
import type { Branch } from './review';
import { itemOfWork } from './work-link';

/** Opens a branch, or edits the one that is given. */
export function BranchDialog({ branch, onClose }: { branch?: Branch; onClose(): void }): ReactNode {
  const navigate = useNavigate();
  const [work, setWork] = useState(() =>
    branch?.workItem ? itemOfWork(branch.work ?? { key: branch.workItem, title: branch.workItem }) : undefined,
  );

  async function save({ name = '', description, gitBranch }: Record<string, string>): Promise<void> {
    const fields = { name, description, gitBranch, workItem: work?.item ?? null };
    if (branch) return void (await mutate(UpdateBranchDocument, { id: branch.id, ...fields }));
    const { openBranch } = await mutate(StartBranchDocument, fields);
    await navigate(to('knowledge', 'branches', openBranch.id));
  }

  return (
    <FormDialog
      title={branch ? 'Edit branch' : 'New branch'}
      action={branch ? 'Save' : 'Open branch'}
      onSubmit={save}
      onClose={onClose}
    >
      <Field label="Name">
        <input name="name" required maxLength={200} defaultValue={branch?.name} autoComplete="off" />
      </Field>
      <Field label="Description">
        <textarea name="description" maxLength={4000} defaultValue={branch?.description} />
      </Field>
      <ItemField
        label="Work item"
        hint="Optional. The branch can merge only once this is finished."
        prompt="Find a card or work item"
        kinds={['slice', 'node']}
        value={work}
        onChange={setWork}
      />
      <Field label="Git branch" hint="Optional. Where the code that goes with it is.">
        <input name="gitBranch" defaultValue={branch?.gitBranch ?? ''} autoComplete="off" />
      </Field>
    </FormDialog>
  );
}
