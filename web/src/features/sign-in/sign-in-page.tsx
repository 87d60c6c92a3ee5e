import type { ReactNode } from 'react';
import { useLocation, useNavigate } from 'react-router';
import { queries, request } from '~/api';
import { Field, Form } from '~/ui';
import { Gate } from './gate';
import { AS_VISITOR } from './session';
import { SignInDocument } from './session.generated';

export default function SignInPage(): ReactNode {
  const navigate = useNavigate();
  const { state } = useLocation();

  async function signIn({ email = '', password = '' }: Record<string, string>): Promise<void> {
    await request(SignInDocument, { email, password }, AS_VISITOR);
    queries.clear();
    await navigate(state?.from ?? '/', { replace: true });
  }

  return (
    <Gate title="Sign in to Throughline">
      <Form action="Sign in" onSubmit={signIn}>
        <Field label="Email">
          <input name="email" type="email" autoComplete="username" required autoFocus />
        </Field>
        <Field label="Password">
          <input name="password" type="password" autoComplete="current-password" required />
        </Field>
      </Form>
      <p>
        No password? Ask an admin for a link, or on the server run <code>throughline password</code>
      </p>
    </Gate>
  );
}
