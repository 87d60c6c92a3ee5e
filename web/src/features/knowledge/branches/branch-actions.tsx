import { Archive, BookOpen, MessageSquare, Pencil } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { mutate, to } from '~/api';
import { useViewer } from '~/app/viewer';
import { attempt, LinkButton, Menu, MenuItem, toast } from '~/ui';
import { BranchDialog } from './branch-dialog';
import { AbandonBranchDocument, ReopenBranchDocument } from './branches.generated';
import type { Branch } from './review';

export function BranchActions({ branch }: { branch: Branch }): ReactNode {
  const { id, status } = branch;
  const { canEdit } = useViewer();
  const [isEditing, setIsEditing] = useState(false);
  if (status !== 'open') return null;

  async function abandon(): Promise<void> {
    await mutate(AbandonBranchDocument, { id });
    toast('Branch abandoned.', { label: 'Undo', run: () => attempt(mutate(ReopenBranchDocument, { id })) });
  }
  const inBranch = `?${new URLSearchParams({ branch: id })}`;
  return (
    <>
      <LinkButton tone="quiet" icon={BookOpen} to={to('knowledge') + inBranch}>
        Browse
      </LinkButton>
      <LinkButton tone="quiet" icon={MessageSquare} to={`${to('knowledge', 'chats')}${inBranch}&about=`}>
        Ask
      </LinkButton>
      {canEdit && (
        <Menu label="Branch actions">
          <MenuItem icon={Pencil} onSelect={() => setIsEditing(true)}>
            Edit…
          </MenuItem>
          <MenuItem icon={Archive} isDangerous onSelect={() => attempt(abandon())}>
            Abandon
          </MenuItem>
        </Menu>
      )}
      {isEditing && <BranchDialog branch={branch} onClose={() => setIsEditing(false)} />}
    </>
  );
}
