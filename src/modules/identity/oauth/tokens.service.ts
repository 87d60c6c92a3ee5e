import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import OAuth2Server from '@node-oauth/oauth2-server';
import type { Db } from '../../../core/index.js';
import { Database, Pruner } from '../../../platform/index.js';
import { ACCESS_TOKEN_PREFIX, newSecret } from '../keys/secrets.js';
import { authenticClient } from './clients.service.js';
import { requireOurResource } from './consent.service.js';
import { OAuthError } from './oauth-error.js';
import { endConnection, findToken, saveToken, spendCode, spendRefreshToken } from './token-rows.js';

const GRANTS = ['authorization_code', 'refresh_token'];
const TERMS = {
  accessTokenLifetime: 3600,
  refreshTokenLifetime: 90 * 86_400,
  // A client that has a secret is still asked for it, by `authenticClient`.
  requireClientAuthentication: { authorization_code: false, refresh_token: false },
};

export type Form = Record<string, string | undefined>;

/** The token endpoint's rules (PKCE, redirect, expiry, rotation) are the library's; this gives it the store. */
@Injectable()
export class TokensService {
  constructor(
    private readonly database: Database,
    pruner: Pruner,
  ) {
    pruner.deleteFrom('oauth_tokens', 'expires_at < now()');
    pruner.repeat(
      `UPDATE keys SET revoked_at = now() WHERE client_id IS NOT NULL AND revoked_at IS NULL
       AND NOT EXISTS (SELECT FROM oauth_tokens WHERE key_id = keys.id) RETURNING 1`,
    );
  }

  /** There are no scopes, since the person chooses the limits, so any that a client asks for are ignored. */
  async exchange({ scope: _scope, ...form }: Form, authorization: string | undefined, issuer: string): Promise<object> {
    requireOurResource(form.resource, issuer);
    const headers = {
      authorization: authorization ?? '',
      'content-type': 'application/x-www-form-urlencoded',
      'content-length': '1',
    };
    const request = new OAuth2Server.Request({ method: 'POST', query: {}, headers, body: form });
    const response = new OAuth2Server.Response();
    // A refusal commits too, because it may have used a code up or ended a connection.
    await this.database.write((db) =>
      new OAuth2Server({ model: modelOn(db, form) })
        .token(request, response, TERMS)
        .catch((error: Error & { inner?: Error }) => {
          if (error instanceof OAuth2Server.ServerError) throw error.inner ?? error;
        }),
    );
    const { body, status } = response;
    if (body.error) throw new OAuthError(body.error, body.error_description, status);
    return body;
  }

  /** RFC 7009. Whoever holds a token may give it up, and that ends its whole connection. */
  async revoke({ token }: Form): Promise<void> {
    if (!token) throw new OAuthError('invalid_request', 'Send the token.');
    await this.database.write(async (db) => {
      const found = await findToken(db, ['access', 'refresh'], token);
      if (found) await endConnection(db, found.keyId);
    });
  }
}

/** The library's "user" is the connection's key. */
function modelOn(db: Db, form: Form): OAuth2Server.AuthorizationCodeModel & OAuth2Server.RefreshTokenModel {
  const model: Partial<ReturnType<typeof modelOn>> = {
    generateAccessToken: async () => newSecret(ACCESS_TOKEN_PREFIX),
    generateRefreshToken: async () => newSecret(''),
    getClient: async (id, secret) => (await authenticClient(db, id, secret)) && { id, grants: GRANTS },
    async getAuthorizationCode(authorizationCode) {
      const found = await findToken(db, ['code'], authorizationCode);
      if (!found) return undefined;
      // OAuth 2.1 lets a client leave its callback out here, since PKCE ties the code to it. One that is sent must match.
      const redirectUri = form.redirect_uri ? found.redirectUri : '';
      const terms = { redirectUri, codeChallenge: found.codeChallenge, codeChallengeMethod: 'S256' };
      return { ...partiesOf(found), ...terms, authorizationCode, expiresAt: new Date(found.expiresAt) };
    },
    async getRefreshToken(refreshToken) {
      const found = await findToken(db, ['refresh'], refreshToken);
      return found && { ...partiesOf(found), refreshToken, refreshTokenExpiresAt: new Date(found.expiresAt) };
    },
    // A second use means that two parties have the grant, and there is no telling which is the client.
    async revokeAuthorizationCode({ authorizationCode, codeChallenge, user }) {
      if (await spendCode(db, authorizationCode)) return true;
      // The code alone is in a browser's history, and must not be enough to end the connection.
      if (hash('sha256', form.code_verifier ?? '', 'base64url') === codeChallenge) await endConnection(db, user.keyId);
      return false;
    },
    async revokeToken({ refreshToken, user }) {
      if (await spendRefreshToken(db, refreshToken, user.keyId)) return true;
      await endConnection(db, user.keyId);
      return false;
    },
    async saveToken(token, client, user) {
      await saveToken(db, user.keyId, {
        kind: 'access',
        token: token.accessToken,
        expiresAt: token.accessTokenExpiresAt!,
      });
      await saveToken(db, user.keyId, {
        kind: 'refresh',
        token: token.refreshToken!,
        expiresAt: token.refreshTokenExpiresAt!,
      });
      return { ...token, accessToken: token.accessToken, client, user };
    },
  };
  // The rest of the model is for the library's other endpoints.
  return model as ReturnType<typeof modelOn>;
}

function partiesOf({
  clientId,
  keyId,
}: {
  clientId: string;
  keyId: string;
}): Pick<OAuth2Server.Token, 'client' | 'user'> {
  return { client: { id: clientId, grants: GRANTS }, user: { keyId } };
}
