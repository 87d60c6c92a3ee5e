import { request } from '~/api';
import { SignOutDocument } from './session.generated';

export const AS_VISITOR = { path: '/graphql/session' };

/** A full load, so that nothing of the person stays in memory. */
export async function signOut(): Promise<void> {
  await request(SignOutDocument, {}, AS_VISITOR);
  location.assign('/sign-in');
}
