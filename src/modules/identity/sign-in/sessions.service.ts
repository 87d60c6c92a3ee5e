import { Injectable } from '@nestjs/common';
import { IsNull, Not } from 'typeorm';
import { NOW, Refusal, secondsFromNow, type Db } from '../../../core/index.js';
import { Database, Throttle } from '../../../platform/index.js';
import { KeyEntity } from '../keys/key.entity.js';
import { revokeSessions } from '../keys/keys.repository.js';
import { hashSecret, newSecret } from '../keys/secrets.js';
import { insertKey } from '../keys/stored-key.js';
import { MemberEntity, UserEntity } from '../members/member.entity.js';
import { changeEmail } from '../members/members.repository.js';
import { hashPassword } from './passwords.js';
import type { AcceptInvitationInput, Invitee, SignedIn, SignInInput } from './sign-in.dto.js';
import { InvitationEntity, PasswordEntity } from './sign-in.entity.js';
import { findInvited, workspacesOpenedBy, type Grant, type Invited } from './sign-in.repository.js';

export const SESSION_DAYS = 30;
const TRIES_FOR_AN_EMAIL = 10;
const TRIES_FROM_AN_ADDRESS = 100;

export type Session = SignedIn & { secret: string };

/** Signs people in and out. They have no key yet, so these calls do not go through the executor. */
@Injectable()
export class SessionsService {
  constructor(
    private readonly database: Database,
    private readonly throttle: Throttle,
  ) {}

  async signIn({ email: typed, password }: SignInInput, address: string): Promise<Session> {
    const email = typed.toLowerCase();
    // An email's tries are counted for each address, so that a stranger's guesses do not lock the person out.
    const counters = [`sign-in ${address}`, `sign-in ${address} ${email}`] as const;
    await this.throttle.attempt(counters[0], TRIES_FROM_AN_ADDRESS);
    await this.throttle.attempt(counters[1], TRIES_FOR_AN_EMAIL);
    const user = await this.database.autocommit((db) => db.table(UserEntity).findOneBy({ email }));
    // The password is hashed for an unknown email too, which would otherwise be told apart by its quick answer.
    const hash = await hashPassword(password, user?.salt ?? email);
    const session = await this.database.write((db) => openSession(db, user?.id, hash));
    for (const counter of counters) await this.throttle.forgive(counter);
    return session;
  }

  async invitee(token: string): Promise<Invitee> {
    const { email, name, workspace, choosesEmail } = await this.database.autocommit((db) => requireInvited(db, token));
    return { email, name, workspace, choosesEmail };
  }

  async accept({ token, password, ...profile }: AcceptInvitationInput): Promise<Session> {
    const { salt } = await this.database.autocommit((db) => requireInvited(db, token));
    const hash = await hashPassword(password, salt);
    return this.database.write(async (db) => {
      const invited = await requireInvited(db, token, { lock: true });
      await db.table(InvitationEntity).delete({ tokenHash: hashSecret(token) });
      await saveProfile(db, invited, profile);
      await replacePassword(db, invited, hash);
      return openSession(db, invited.userId, hash, invited.workspaceId);
    });
  }

  async signOut(secret: string): Promise<void> {
    const session = { secretHash: hashSecret(secret), sessionUntil: Not(IsNull()) };
    await this.database.autocommit((db) => db.table(KeyEntity).update(session, { revokedAt: NOW }));
  }
}

async function requireInvited(db: Db, token: string, { lock = false } = {}): Promise<Invited> {
  const invited = await findInvited(db, hashSecret(token), lock);
  if (invited) return invited;
  throw new Refusal(
    'not_found',
    'This link has been used, replaced or has expired. An admin can make a new one, as can "throughline password".',
  );
}

async function saveProfile(db: Db, invited: Invited, profile: { name?: string; email?: string }): Promise<void> {
  const { userId, workspaceId, choosesEmail } = invited;
  const { name = invited.name, email = invited.email } = profile;
  await db.table(MemberEntity).update({ workspaceId, userId }, { name });
  if (email.toLowerCase() === invited.email) return;
  if (!choosesEmail) throw new Refusal('refused', `This link is for ${invited.email}. Leave \`email\` as it is.`);
  const changed = await changeEmail(db, userId, email.toLowerCase());
  if (!changed) throw new Refusal('conflict', `Someone else here has the \`email\` ${email}.`);
}

/** The new password takes the place of those that it covers, and whoever signed in with one of them is signed out. */
async function replacePassword(db: Db, { userId, workspaceId, bound }: Grant, hash: string): Promise<void> {
  const onlyIn = bound ? workspaceId : null;
  await db.table(PasswordEntity).delete(bound ? { userId, workspaceId } : { userId });
  await db.table(PasswordEntity).insert({ userId, workspaceId: onlyIn, hash });
  await revokeSessions(db, userId, onlyIn);
}

async function openSession(db: Db, userId: string | undefined, hash: string, first?: string): Promise<Session> {
  const opened = await workspacesOpenedBy(db, userId, hash, first);
  const [home] = opened;
  if (!userId || !home) throw new Refusal('unauthenticated', 'That email and password do not match.');
  const [secret, bound] = [newSecret(), opened.every((workspace) => workspace.bound)];
  const owners = { userId, createdBy: userId, workspaceId: home.id };
  const sessionUntil = (): string => secondsFromNow(SESSION_DAYS * 86_400);
  const alsoReaches = bound ? opened.map((workspace) => workspace.id) : null;
  await insertKey(db, { name: 'Web app', kind: 'full', ...owners, bound, secret, sessionUntil, alsoReaches });
  return { secret, workspace: home.slug };
}
