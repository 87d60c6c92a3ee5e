import { useState, type ReactNode } from 'react';
import { useViewer } from '~/app/viewer';
import { Badge, Button, Rows, Section } from '~/ui';
import { ROLES } from '../members/roles';
import { Summary } from '../shared/parts';
import { PasswordDialog } from './password-dialog';

export function AccountSettings(): ReactNode {
  const { name, email, role } = useViewer();
  const [isChanging, setIsChanging] = useState(false);
  return (
    <Section title="Your account" about={ROLES[role].about}>
      <Rows>
        <li>
          <Summary name={name}>{email}</Summary>
          <Badge>{ROLES[role].name}</Badge>
        </li>
        <li>
          <Summary name="Password">You can change your name in the same form.</Summary>
          <Button onClick={() => setIsChanging(true)}>Change password</Button>
        </li>
      </Rows>
      {isChanging && <PasswordDialog onClose={() => setIsChanging(false)} />}
    </Section>
  );
}
