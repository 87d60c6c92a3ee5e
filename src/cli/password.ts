import type { Invitation } from '../modules/identity/index.js';
import { Api } from './api.js';
import type { Connection } from './connection.js';
import { userIdOf } from './keys.js';

/** Prints a link, so that no password passes through a shell's history. */
export async function printPasswordLink(
  server: Connection,
  email: string | undefined,
  { workspace }: { workspace?: string },
): Promise<void> {
  const api = new Api(server, { workspace });
  const userId = email === undefined ? undefined : await userIdOf(api, email);
  const invitation = await api.call<Invitation>('POST', '/invitations', { userId });
  console.log(
    `Open this to set the password of ${invitation.email}. It works once, within a week:\n\n  ${invitation.url}`,
  );
}
