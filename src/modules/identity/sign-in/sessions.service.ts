import { Injectable } from '@nestjs/common';
import { Any, IsNull, Not } from 'typeorm';
import { NOW, Refusal, secondsFromNow, type Db } from '../../../core/index.js';
import { Database, Throttle } from '../../../platform/index.js';
import { KeyEntity } from '../keys/key.entity.js';
import { hashSecret, newSecret } from '../keys/secrets.js';
import { insertKey } from '../keys/stored-key.js';
import { MemberEntity, UserEntity } from '../members/member.entity.js';
import { changeEmail } from '../members/members.repository.js';
import { hashPassword, lockPasswords } from './passwords.js';
import type { AcceptInvitationInput, ChangePasswordInput, Invitee, SignedIn, SignInInput } from './sign-in.dto.js';
import { InvitationEntity, PasswordEntity } from './sign-in.entity.js';
import {
  findInvited,
  findSessionHolder,
  moveSessionsOutOf,
  revokeUnderPassword,
  workspacesOpenedBy,
} from './sign-in.repository.js';
import type { Grant, Invited } from './sign-in.repository.js';

export const SESSION_DAYS = 30;
const TRIES_FOR_AN_EMAIL = 10;
const TRIES_FROM_AN_ADDRESS = 100;
const NOBODY = '00000000-0000-0000-0000-000000000000';

export type Session = SignedIn & { secret: string };

/** Signs people in and out. They have no key yet, so these calls do not go through the executor. */
@Injectable()
export class SessionsService {
  constructor(
    private readonly database: Database,
    private readonly throttle: Throttle,
  ) {}

  signIn({ email: typed, password }: SignInInput, address: string): Promise<Session> {
    const email = typed.toLowerCase();
    return this.countingGuesses(email, address, async () => {
      const user = await this.database.autocommit((db) => db.table(UserEntity).findOneBy({ email }));
      // The password is hashed for an unknown email too, which would otherwise be told apart by its quick answer.
      const hash = await hashPassword(password, user?.salt ?? email);
      return this.database.write(async (db) => {
        const userId = user?.id ?? NOBODY;
        await lockPasswords(db, userId);
        return openSession(db, userId, hash);
      });
    });
  }

  async invitee(token: string): Promise<Invitee> {
    const { email, name, workspace, choosesEmail } = await this.database.autocommit((db) => requireInvited(db, token));
    return { email, name, workspace, choosesEmail };
  }

  async accept({ token, password, ...profile }: AcceptInvitationInput): Promise<Session> {
    const { salt, userId } = await this.database.autocommit((db) => requireInvited(db, token));
    const hash = await hashPassword(password, salt);
    return this.database.write(async (db) => {
      await lockPasswords(db, userId);
      const invited = await requireInvited(db, token, { lock: true });
      await saveProfile(db, invited, profile);
      await replacePassword(db, invited, hash);
      return openSession(db, invited.userId, hash, invited.workspaceId);
    });
  }

  /** Replaces the password that is proved, wherever it holds, and returns the one session that is left. */
  async changePassword(secret: string | undefined, input: ChangePasswordInput, address: string): Promise<Session> {
    const { currentPassword, password, name, keepKeys } = input;
    const holder = await this.database.autocommit((db) => findSessionHolder(db, hashSecret(secret ?? '')));
    if (!holder) throw new Refusal('unauthenticated', 'Your session has ended. Sign in, then change your password.');
    const { userId, email, salt } = holder;
    return this.countingGuesses(email, address, async () => {
      const [current, hash] = [await hashPassword(currentPassword, salt), await hashPassword(password, salt)];
      return this.database.write(async (db) => {
        await lockPasswords(db, userId);
        const opened = await workspacesOpenedBy(db, userId, current);
        if (opened.length === 0) throw new Refusal('forbidden', 'That is not your current password. Type it again.');
        const workspaceIds = opened.map(({ id }) => id);
        const wasGeneral = opened.some(({ bound }) => !bound);
        await db.table(PasswordEntity).update({ userId, hash: current }, { hash });
        await db.table(InvitationEntity).delete({ userId, workspaceId: Any(workspaceIds) });
        if (name) await db.table(MemberEntity).update({ userId, workspaceId: Any(workspaceIds) }, { name });
        await revokeUnderPassword(db, userId, { workspaceIds, wasGeneral }, { keepKeys });
        return openSession(db, userId, hash, holder.workspaceId);
      });
    });
  }

  async signOut(secret: string): Promise<void> {
    const session = { secretHash: hashSecret(secret), sessionUntil: Not(IsNull()) };
    await this.database.autocommit((db) => db.table(KeyEntity).update(session, { revokedAt: NOW }));
  }

  private async countingGuesses(email: string, address: string, attempt: () => Promise<Session>): Promise<Session> {
    // An email's tries are counted for each address, so that a stranger's guesses do not lock the person out.
    const counters = [`sign-in ${address}`, `sign-in ${address} ${email}`] as const;
    await this.throttle.attempt(counters[0], TRIES_FROM_AN_ADDRESS);
    await this.throttle.attempt(counters[1], TRIES_FOR_AN_EMAIL);
    const session = await attempt();
    for (const counter of counters) await this.throttle.forgive(counter);
    return session;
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

/** The new password takes the place of those that it covers. Their sessions and keys end, as do links that are still out. */
async function replacePassword(db: Db, { userId, workspaceId, bound }: Grant, hash: string): Promise<void> {
  const covered = bound ? { userId, workspaceId } : { userId };
  await db.table(InvitationEntity).delete(covered);
  await db.table(PasswordEntity).delete(covered);
  await db.table(PasswordEntity).insert({ userId, workspaceId: bound ? workspaceId : null, hash });
  if (bound) await moveSessionsOutOf(db, userId, workspaceId);
  const workspaceIds = (await db.table(MemberEntity).findBy(covered)).map((member) => member.workspaceId);
  await revokeUnderPassword(db, userId, { workspaceIds, wasGeneral: !bound });
}

/** The caller holds the lock on the person's passwords. */
async function openSession(db: Db, userId: string, hash: string, first?: string): Promise<Session> {
  const opened = await workspacesOpenedBy(db, userId, hash, first);
  const [home] = opened;
  if (!home) throw new Refusal('unauthenticated', 'That email and password do not match.');
  const secret = newSecret();
  const owners = { userId, createdBy: userId, workspaceId: home.id };
  const sessionUntil = (): string => secondsFromNow(SESSION_DAYS * 86_400);
  const alsoReaches = opened.filter(({ bound }) => bound).map(({ id }) => id);
  const reach = { bound: alsoReaches.length === opened.length, alsoReaches };
  await insertKey(db, {
    name: 'Web app',
    kind: 'full',
    ...owners,
    ...reach,
    underPassword: true,
    secret,
    sessionUntil,
  });
  return { secret, workspace: home.slug };
}
