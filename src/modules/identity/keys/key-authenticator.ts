import { Injectable } from '@nestjs/common';
import { prepared, Refusal, type ActingKey, type Authenticator, type Db, type Principal } from '../../../core/index.js';
import { Database, RateLimit } from '../../../platform/index.js';
import { ACCESS_TOKEN_PREFIX, hashSecret } from './secrets.js';

type KeyRow = ActingKey & Omit<Principal, 'key'> & { useIsNews: boolean };

// One statement, because it runs before every call. Nothing is cached, so a revocation takes effect at once.
const LIVE_KEY = `
  SELECT k.id, k.name, k.kind, k.workspace_id, k.bound, k.read_only, k.toolsets, k.board_id, k.branch_id, k.user_id,
    u.email, coalesce(k.last_used_at < now() - interval '5 minutes', true) AS use_is_news,
    (SELECT coalesce(json_agg(json_build_object('role', m.role, 'workspace', json_build_object(
              'id', w.id, 'slug', w.slug, 'name', w.name,
              'peopleDecide', w.people_decide, 'maxMapsPerPerson', w.max_maps_per_person)) ORDER BY m.created_at), '[]')
     FROM members m JOIN workspaces w ON w.id = m.workspace_id
     WHERE m.user_id = k.user_id AND (m.workspace_id = k.workspace_id OR NOT k.bound OR m.workspace_id = ANY(k.also_reaches))) AS memberships
  FROM keys k JOIN users u ON u.id = k.user_id
  WHERE k.revoked_at IS NULL AND coalesce(k.session_until > now(), true)`;

const KNOWN_BY = {
  id: 'k.id = $1',
  secret: 'k.secret_hash = $1',
  token: `k.id = (SELECT key_id FROM oauth_tokens WHERE id = $1 AND kind = 'access' AND expires_at > now())`,
};

@Injectable()
export class KeyAuthenticator implements Authenticator {
  constructor(
    private readonly database: Database,
    private readonly rateLimit: RateLimit,
  ) {}

  async authenticate(authorization: string | undefined, { takesTokens = false } = {}): Promise<Principal> {
    const secret = /^Bearer +(\S.*)$/i.exec(authorization?.trim() ?? '')?.[1];
    if (!secret) {
      throw new Refusal(
        'unauthenticated',
        'Send a key as "Authorization: Bearer KEY". "throughline key create" makes one.',
      );
    }
    const principal = await this.lookUp(
      takesTokens && secret.startsWith(ACCESS_TOKEN_PREFIX) ? 'token' : 'secret',
      hashSecret(secret),
    );
    await this.rateLimit.spend(principal.key.id);
    return principal;
  }

  async refresh({ key }: Principal): Promise<Principal> {
    const current = await this.lookUp('id', key.id);
    // A session's own workspace is the one that its page is on.
    return { ...current, key: { ...current.key, workspaceId: key.workspaceId } };
  }

  private lookUp(by: keyof typeof KNOWN_BY, value: string): Promise<Principal> {
    return this.database.autocommit((db) => principalBy(db, by, value));
  }
}

export async function principalBy(db: Db, by: keyof typeof KNOWN_BY, value: string): Promise<Principal> {
  const row = await db.first<KeyRow>(prepared(`${LIVE_KEY} AND ${KNOWN_BY[by]}`), [value]);
  // A key is good only while its person belongs to the workspace where it was made.
  if (!row?.memberships.some(({ workspace }) => workspace.id === row.workspaceId)) {
    throw new Refusal(
      'unauthenticated',
      'This key is unknown or was revoked. "throughline key create" makes a new one.',
    );
  }
  const { userId, email, memberships, useIsNews, ...key } = row;
  if (useIsNews) await db.rows('UPDATE keys SET last_used_at = now() WHERE id = $1', [key.id]);
  return { userId, email, memberships, key };
}
