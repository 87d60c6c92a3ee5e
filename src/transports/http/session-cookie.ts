import { parse, serialize } from 'cookie';
import type { FastifyRequest } from 'fastify';
import { Refusal } from '../../core/index.js';
import { SESSION_DAYS } from '../../modules/identity/index.js';

const NAME = 'throughline_session';
/** Names the page's workspace. No form can send it, and no other site's script may, since GraphQL has no CORS. */
export const WORKSPACE_HEADER = 'throughline-workspace';

type Headers = FastifyRequest['headers'];

/** The browser's session, and the checks that keep other pages from using it. */
export class SessionCookie {
  private readonly publicOrigin?: string;

  constructor(publicUrl: string | undefined) {
    this.publicOrigin = publicUrl && new URL(publicUrl).origin;
  }

  read(headers: Headers): string | undefined {
    return parse(headers.cookie ?? '')[NAME];
  }

  /** Without a secret, it clears the cookie. */
  header({ origin }: Headers, secret?: string): string {
    const maxAge = secret ? SESSION_DAYS * 86_400 : 0;
    const secure = origin?.startsWith('https:');
    return serialize(NAME, secret ?? '', { httpOnly: true, sameSite: 'lax', path: '/', secure, maxAge });
  }

  /** This is stricter than the address guard, because for a cookie another port of this machine is the same site. */
  requireOwnPage({ origin, host, upgrade, [WORKSPACE_HEADER]: workspace }: Headers): void {
    const isOurs = origin !== undefined && (origin === this.publicOrigin || URL.parse(origin)?.host === host);
    // A socket can carry no header of ours, but a browser always says where it was opened.
    if (isOurs && (workspace !== undefined || upgrade !== undefined)) return;
    throw new Refusal('forbidden', "A session works only from this server's own pages. Other programs send a key.");
  }
}
