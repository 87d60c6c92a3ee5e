import { Injectable } from '@nestjs/common';
import { Refusal, type Db } from '../../../core/index.js';
import { Database, Throttle } from '../../../platform/index.js';
import { insertKey } from '../keys/key-rows.js';
import { hashSecret, newSecret } from '../keys/secrets.js';
import type { Grant } from './invitations.service.js';
import { hashPassword } from './passwords.js';
import type { AcceptInvitationInput, Invitee, SignedIn, SignInInput } from './sign-in.dto.js';

export const SESSION_DAYS = 30;
const TRIES_FOR_AN_EMAIL = 10;
const TRIES_FROM_AN_ADDRESS = 100;

export type Session = SignedIn & { secret: string };

type Invited = Grant & Invitee & { salt: string };

/** Signing in and out. These callers have no key yet, so this is the one service that the executor does not front. */
@Injectable()
export class SessionsService {
  constructor(
    private readonly database: Database,
    private readonly throttle: Throttle,
  ) {}

  async signIn({ email: typed, password }: SignInInput, address: string): Promise<Session> {
    const email = typed.toLowerCase();
    // By address too, so that a stranger's guesses do not lock the person out.
    const counters = [`sign-in ${address}`, `sign-in ${address} ${email}`] as const;
    await this.throttle.attempt(counters[0], TRIES_FROM_AN_ADDRESS);
    await this.throttle.attempt(counters[1], TRIES_FOR_AN_EMAIL);
    const user = await this.database.autocommit((db) =>
      db.first<{ id: string; salt: string }>('SELECT id, salt FROM users WHERE email = $1', [email]),
    );
    // Hashed for an unknown address too, which would otherwise be told apart by its quick answer.
    const hash = await hashPassword(password, user?.salt ?? email);
    const session = await this.database.write((db) => openSession(db, user?.id, hash));
    for (const counter of counters) await this.throttle.forgive(counter);
    return session;
  }

  async invitee(token: string): Promise<Invitee> {
    const { email, name, workspace, choosesEmail } = await this.database.autocommit((db) => invitedBy(db, token));
    return { email, name, workspace, choosesEmail };
  }

  async accept({ token, password, ...profile }: AcceptInvitationInput): Promise<Session> {
    const { salt } = await this.database.autocommit((db) => invitedBy(db, token));
    const hash = await hashPassword(password, salt);
    return this.database.write(async (db) => {
      const invited = await invitedBy(db, token, 'FOR UPDATE OF i');
      await db.rows('DELETE FROM invitations WHERE token_hash = $1', [hashSecret(token)]);
      await saveProfile(db, invited, profile);
      await replacePassword(db, invited, hash);
      return openSession(db, invited.userId, hash, invited.workspaceId);
    });
  }

  async signOut(secret: string): Promise<void> {
    const sql = 'UPDATE keys SET revoked_at = now() WHERE secret_hash = $1 AND session_until IS NOT NULL';
    await this.database.autocommit((db) => db.rows(sql, [hashSecret(secret)]));
  }
}

async function invitedBy(db: Db, token: string, lock = ''): Promise<Invited> {
  const invited = await db.first<Invited>(
    `SELECT i.workspace_id, i.user_id, i.bound, u.email, u.salt, m.name, w.name AS workspace,
            u.is_operator AND NOT i.bound AS chooses_email
     FROM invitations i JOIN members m USING (workspace_id, user_id) JOIN users u ON u.id = i.user_id
     JOIN workspaces w ON w.id = i.workspace_id WHERE token_hash = $1 AND expires_at > now() ${lock}`,
    [hashSecret(token)],
  );
  if (invited) return invited;
  throw new Refusal(
    'not_found',
    'This link has been used, replaced or has expired. An admin can make a new one, as can "throughline password".',
  );
}

async function saveProfile(db: Db, invited: Invited, profile: { name?: string; email?: string }): Promise<void> {
  const { userId, workspaceId, choosesEmail } = invited;
  const { name = invited.name, email = invited.email } = profile;
  await db.rows('UPDATE members SET name = $3 WHERE workspace_id = $1 AND user_id = $2', [workspaceId, userId, name]);
  if (email.toLowerCase() === invited.email) return;
  if (!choosesEmail) throw new Refusal('refused', `This link is for ${invited.email}. Leave \`email\` as it is.`);
  const changed = await db.first(
    'UPDATE users SET email = $2 WHERE id = $1 AND NOT EXISTS (SELECT FROM users WHERE email = $2) RETURNING id',
    [userId, email.toLowerCase()],
  );
  if (!changed) throw new Refusal('conflict', `Someone else here has the \`email\` ${email}.`);
}

/** The new password takes the place of those that it covers, and whoever signed in with one of them is signed out. */
async function replacePassword(db: Db, { userId, workspaceId, bound }: Grant, hash: string): Promise<void> {
  const scope = [userId, bound ? workspaceId : null];
  await db.rows('DELETE FROM passwords WHERE user_id = $1 AND ($2::uuid IS NULL OR workspace_id = $2)', scope);
  await db.rows('INSERT INTO passwords VALUES ($1, $2, $3)', [...scope, hash]);
  await db.rows(
    `UPDATE keys SET revoked_at = now() WHERE user_id = $1 AND session_until > now() AND revoked_at IS NULL
       AND ($2::uuid IS NULL OR $2 = ANY(also_reaches))`,
    scope,
  );
}

async function openSession(db: Db, userId: string | undefined, hash: string, first?: string): Promise<Session> {
  const opened = await db.rows<{ id: string; slug: string; bound: boolean }>(
    `SELECT w.id, w.slug, p.workspace_id IS NOT NULL AS bound
     FROM passwords p JOIN members m ON m.user_id = p.user_id AND m.workspace_id = coalesce(p.workspace_id, m.workspace_id)
     JOIN workspaces w ON w.id = m.workspace_id
     WHERE p.user_id = $1 AND p.hash = $2 ORDER BY w.id IS DISTINCT FROM $3, m.created_at FOR SHARE OF p`,
    [userId, hash, first],
  );
  const [home] = opened;
  if (!userId || !home) throw new Refusal('unauthenticated', 'That email and password do not match.');
  const [secret, bound] = [newSecret(), opened.every((workspace) => workspace.bound)];
  const owners = { userId, createdBy: userId, workspaceId: home.id };
  const { id } = await insertKey(db, { name: 'Web app', kind: 'full', ...owners, bound, secret });
  await db.rows(
    `UPDATE keys SET session_until = now() + interval '${SESSION_DAYS} days', also_reaches = $2 WHERE id = $1`,
    [id, bound ? opened.map((workspace) => workspace.id) : null],
  );
  return { secret, workspace: home.slug };
}
