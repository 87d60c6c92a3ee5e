import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { request } from '~/api';
import { useViewer } from '~/app/viewer';
import { attempt, Badge, Button, Rows, Section } from '~/ui';
import { InviteDocument } from '../members/members.generated';
import { ROLES } from '../members/roles';
import { Summary } from '../shared/parts';
import { localPath } from '../shared/values';

export function AccountSettings(): ReactNode {
  const { name, email, role } = useViewer();
  const navigate = useNavigate();

  async function changePassword(): Promise<void> {
    const { invite } = await request(InviteDocument, {});
    await navigate(localPath(invite.url!));
  }

  return (
    <Section title="Your account" about={ROLES[role].about}>
      <Rows>
        <li>
          <Summary name={name}>{email}</Summary>
          <Badge>{ROLES[role].name}</Badge>
        </li>
        <li>
          <Summary name="Password">You can change your name on the same page.</Summary>
          <Button onClick={() => attempt(changePassword())}>Change password</Button>
        </li>
      </Rows>
    </Section>
  );
}
