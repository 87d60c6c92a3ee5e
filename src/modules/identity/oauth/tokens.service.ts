import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import OAuth2Server from '@node-oauth/oauth2-server';
import { IsNull } from 'typeorm';
import { NOW, type Db } from '../../../core/index.js';
import { Database, Pruner } from '../../../platform/index.js';
import { noteSpentToken } from '../endings/endings.repository.js';
import { KeyEntity } from '../keys/key.entity.js';
import { ACCESS_TOKEN_PREFIX, API_TOKEN_PREFIX, hashSecret, newSecret } from '../keys/secrets.js';
import { isApiResource, isMcpResource } from './addresses.js';
import { requireMcpResource } from './consent.service.js';
import { OAuthError } from './oauth-error.js';
import { OAuthClientEntity, OAuthTokenEntity } from './oauth.entity.js';
import { findToken, schedulePruning, spendRefreshToken, type FoundToken } from './oauth.repository.js';

const GRANTS = ['authorization_code', 'refresh_token'];
const TOKEN_OPTIONS = {
  accessTokenLifetime: 3600,
  refreshTokenLifetime: 90 * 86_400,
  // A client that has a secret is still asked for it, by `isAuthenticClient`.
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
    schedulePruning(pruner);
  }

  /** There are no scopes, since the person chooses the limits, so any that a client asks for are ignored. */
  async exchange({ scope: _scope, ...form }: Form, authorization: string | undefined, issuer: string): Promise<object> {
    const prefix = await this.prefixFor(form, authorization, issuer);
    const headers = {
      authorization: authorization ?? '',
      'content-type': 'application/x-www-form-urlencoded',
      'content-length': '1',
    };
    const request = new OAuth2Server.Request({ method: 'POST', query: {}, headers, body: form });
    const response = new OAuth2Server.Response();
    // A refusal commits too, because it may have used a code up or ended a connection.
    await this.database.write((db) =>
      new OAuth2Server({ model: modelOn(db, form, prefix) })
        .token(request, response, TOKEN_OPTIONS)
        .catch((error: Error & { inner?: Error }) => {
          if (error instanceof OAuth2Server.ServerError) throw error.inner ?? error;
        }),
    );
    const { body, status } = response;
    if (body.error) throw new OAuthError(body.error, body.error_description, status);
    return body;
  }

  /** Whoever holds a token may give it up (RFC 7009), and that ends its whole connection. */
  async revoke({ token }: Form): Promise<void> {
    if (!token) throw new OAuthError('invalid_request', 'Send the token.');
    await this.database.write(async (db) => {
      const found = await findToken(db, ['access', 'refresh'], token);
      if (found) await endConnection(db, found.keyId);
    });
  }

  /** An Authorization header would name a client other than the form's, so the form's must stand alone. */
  private async prefixFor(form: Form, authorization: string | undefined, issuer: string): Promise<string> {
    const { resource, client_id: id } = form;
    if (id && !authorization && !isMcpResource(resource, issuer)) {
      const client = await this.database.autocommit((db) => db.table(OAuthClientEntity).findOneBy({ id }));
      if (client && isApiResource(resource, issuer, client.redirectUris)) return API_TOKEN_PREFIX;
    }
    requireMcpResource(resource, issuer);
    return ACCESS_TOKEN_PREFIX;
  }
}

/** The library's "user" is the connection's key. */
function modelOn(
  db: Db,
  form: Form,
  prefix: string,
): OAuth2Server.AuthorizationCodeModel & OAuth2Server.RefreshTokenModel {
  const tokens = db.table(OAuthTokenEntity);
  const model: Partial<ReturnType<typeof modelOn>> = {
    generateAccessToken: async () => newSecret(prefix),
    generateRefreshToken: async () => newSecret(''),
    getClient: async (id, secret) => (await isAuthenticClient(db, id, secret)) && { id, grants: GRANTS },
    async getAuthorizationCode(authorizationCode) {
      const found = await findToken(db, ['code'], authorizationCode);
      if (!found) return undefined;
      // OAuth 2.1 lets a client leave its callback out here, since PKCE ties the code to it. One that is sent must match.
      const redirectUri = form.redirect_uri ? found.redirectUri! : '';
      const terms = { redirectUri, codeChallenge: found.codeChallenge!, codeChallengeMethod: 'S256' };
      return { ...clientAndUserOf(found), ...terms, authorizationCode, expiresAt: new Date(found.expiresAt) };
    },
    async getRefreshToken(refreshToken) {
      const found = await findToken(db, ['refresh'], refreshToken);
      return found && { ...clientAndUserOf(found), refreshToken, refreshTokenExpiresAt: new Date(found.expiresAt) };
    },
    // A second use means that two parties have the grant, and there is no telling which is the client.
    async revokeAuthorizationCode({ authorizationCode, codeChallenge, user }) {
      const unused = { id: hashSecret(authorizationCode), retiresAt: IsNull() };
      if ((await tokens.update(unused, { retiresAt: NOW })).affected) return true;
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
      const save = (kind: OAuthTokenEntity['kind'], secret: string, expiry: Date): Promise<unknown> =>
        tokens.insert({ id: hashSecret(secret), kind, keyId: user.keyId, expiresAt: expiry.toISOString() });
      await save('access', token.accessToken, token.accessTokenExpiresAt!);
      await save('refresh', token.refreshToken!, token.refreshTokenExpiresAt!);
      await noteSpentToken(db, user.keyId);
      return { ...token, accessToken: token.accessToken, client, user };
    },
  };
  // The rest of the model is for the library's other endpoints.
  return model as ReturnType<typeof modelOn>;
}

async function isAuthenticClient(db: Db, id: string, secret: string | undefined): Promise<boolean> {
  const client = await db.table(OAuthClientEntity).findOneBy({ id });
  if (!client) return false;
  return client.secretHash === null || (!!secret && client.secretHash === hashSecret(secret));
}

async function endConnection(db: Db, keyId: string): Promise<void> {
  await db.table(KeyEntity).update({ id: keyId, revokedAt: IsNull() }, { revokedAt: NOW });
}

function clientAndUserOf({ clientId, keyId }: FoundToken): Pick<OAuth2Server.Token, 'client' | 'user'> {
  return { client: { id: clientId, grants: GRANTS }, user: { keyId } };
}
