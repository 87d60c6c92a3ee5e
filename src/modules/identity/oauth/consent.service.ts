import { Injectable } from '@nestjs/common';
import { Refusal, type Context, type Db } from '../../../core/index.js';
import { Database, Pruner, Throttle } from '../../../platform/index.js';
import { KeysService } from '../keys/keys.service.js';
import { newSecret } from '../keys/secrets.js';
import { answerAt, isLoopback, isOurResource, isRegistered } from './addresses.js';
import { OAuthClients } from './clients.service.js';
import { OAuthError } from './oauth-error.js';
import {
  CodeRequest,
  decodeKnown,
  ReturnAddress,
  type ConsentAnswer,
  type ConsentInput,
  type ConsentRequest,
} from './oauth.dto.js';
import { issueCode } from './token-rows.js';

const REQUESTS_FROM_AN_ADDRESS = 300;

interface RequestRow {
  clientId: string;
  clientName: string;
  issuer: string;
  redirectUri: string;
  codeChallenge: string;
  state: string | null;
}

/** From a client's request to a person's answer. */
@Injectable()
export class ConsentService {
  constructor(
    private readonly database: Database,
    private readonly clients: OAuthClients,
    private readonly keys: KeysService,
    private readonly throttle: Throttle,
    pruner: Pruner,
  ) {
    pruner.deleteFrom('oauth_requests', 'expires_at < now()');
  }

  /** Answers where to send the browser. It throws where the client's own address cannot be trusted with the error. */
  async begin(query: unknown, issuer: string, address: string): Promise<string> {
    await this.throttle.attempt(`authorize ${address}`, REQUESTS_FROM_AN_ADDRESS);
    const { client_id: clientId, redirect_uri: asked, state } = decodeKnown(ReturnAddress, query, 'invalid_request');
    const { redirectUris } = await this.clients.get(clientId);
    const redirectUri = asked ?? (redirectUris.length === 1 ? redirectUris[0]! : '');
    if (!isRegistered(redirectUri, redirectUris)) {
      throw new OAuthError('invalid_request', 'The redirect_uri is not one that this client registered.');
    }
    try {
      const { code_challenge: challenge, resource } = decodeKnown(CodeRequest, query, 'invalid_request');
      requireOurResource(resource, issuer);
      const id = newSecret('');
      await this.database.autocommit((db) =>
        db.rows(`INSERT INTO oauth_requests VALUES ($1, $2, $3, $4, $5, $6, now() + interval '30 minutes')`, [
          id,
          clientId,
          issuer,
          redirectUri,
          challenge,
          state,
        ]),
      );
      return `/consent?request=${id}`;
    } catch (error) {
      // Anyone can register any site, so going there unasked would make this server an open redirect.
      if (!(error instanceof OAuthError) || !isLoopback(new URL(redirectUri))) throw error;
      return answerAt({ redirectUri, state, issuer }, { error: error.error, error_description: error.message });
    }
  }

  async describe({ db }: Context, id: string): Promise<ConsentRequest> {
    const { clientId, clientName, redirectUri } = await pendingRequest(db, id);
    return { clientName, publisher: URL.parse(clientId)?.host ?? null, redirectUri };
  }

  async answer(context: Context, { id, allow, readOnly, boardId }: ConsentInput): Promise<ConsentAnswer> {
    const { db } = context;
    const request = await pendingRequest(db, id, 'FOR UPDATE OF r');
    await db.rows('DELETE FROM oauth_requests WHERE id = $1', [id]);
    if (!allow) return { returnTo: answerAt(request, { error: 'access_denied' }) };
    const key = await this.keys.create(context, { name: request.clientName, kind: 'assistant', readOnly, boardId });
    await db.rows('UPDATE keys SET client_id = $2 WHERE id = $1', [key.id, request.clientId]);
    return { returnTo: answerAt(request, { code: await issueCode(db, key.id, request) }) };
  }
}

export function requireOurResource(resource: string | undefined, issuer: string): void {
  if (!isOurResource(resource, issuer))
    throw new OAuthError('invalid_target', `The only resource here is ${issuer}/mcp.`);
}

async function pendingRequest(db: Db, id: string, lock = ''): Promise<RequestRow> {
  const request = await db.first<RequestRow>(
    `SELECT r.*, c.name AS client_name FROM oauth_requests r JOIN oauth_clients c ON c.id = r.client_id
     WHERE r.id = $1 AND expires_at > now() ${lock}`,
    [id],
  );
  if (request) return request;
  throw new Refusal(
    'refused',
    'This request has been answered, or has expired. Start connecting again from the assistant.',
  );
}
