import type { FastifyRequest } from 'fastify';
import { enterWorkspace, Refusal, type Authenticator, type Principal } from '../../core/index.js';
import type { SessionCookie } from '../http/session-cookie.js';

/** A key, or else a browser's session and the workspace that its page is on. */
export interface Credentials {
  authorization?: string;
  headers: FastifyRequest['headers'];
  workspace?: unknown;
}

/** GraphQL is the one transport that takes a session in place of a key. */
export async function authenticate(
  authenticator: Authenticator,
  cookie: SessionCookie,
  { authorization, headers, workspace }: Credentials,
): Promise<Principal> {
  const secret = authorization === undefined ? cookie.read(headers) : undefined;
  if (!secret) return authenticator.authenticate(authorization);
  cookie.requireOwnPage(headers);
  const principal = await authenticator.authenticate(`Bearer ${secret}`).catch((error: unknown) => {
    const hasEnded = error instanceof Refusal && error.code === 'unauthenticated';
    throw hasEnded ? new Refusal('unauthenticated', 'Your session has ended. Sign in again.') : error;
  });
  if (typeof workspace !== 'string' || !workspace) return principal;
  return { ...principal, key: { ...principal.key, workspaceId: enterWorkspace(principal, workspace).workspace.id } };
}
