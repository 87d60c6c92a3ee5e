import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Database, OutboundHttp, Settings, Throttle } from '../../../platform/index.js';
import { hashSecret, newSecret } from '../keys/secrets.js';
import { isSafeRedirect } from './addresses.js';
import { OAuthError } from './oauth-error.js';
import { ClientDescription, decodeKnown, Registration } from './oauth.dto.js';
import type { OAuthClientEntity } from './oauth.entity.js';
import { findClient, saveClient } from './oauth.repository.js';

const REGISTRATIONS_FROM_AN_ADDRESS = 100;
const DOCUMENT = { maxBytes: 20_000, timeoutMs: 5000 };

/** Keeps the programs that may ask people for a connection. Being known gives a client nothing: only consent does. */
@Injectable()
export class OAuthClients {
  constructor(
    private readonly database: Database,
    private readonly outbound: OutboundHttp,
    private readonly throttle: Throttle,
    private readonly settings: Settings,
  ) {}

  /** Registers a client as RFC 7591 describes. */
  async register(sent: unknown, address: string): Promise<object> {
    await this.throttle.attempt(`register ${address}`, REGISTRATIONS_FROM_AN_ADDRESS);
    const registration = decodeKnown(Registration, sent, 'invalid_client_metadata');
    const secret = registration.token_endpoint_auth_method === 'none' ? undefined : newSecret();
    const { id, name } = await this.save(randomUUID(), registration, secret);
    return {
      ...registration,
      client_id: id,
      client_name: name,
      client_id_issued_at: Math.floor(Date.now() / 1000),
      ...(secret && { client_secret: secret, client_secret_expires_at: 0 }),
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
    };
  }

  async get(id: string): Promise<OAuthClientEntity> {
    const isDocument = URL.canParse(id);
    const stored = await this.database.autocommit((db) => findClient(db, id, isDocument));
    if (stored) return stored;
    if (!isDocument)
      throw new OAuthError(
        'invalid_client',
        'This client is not registered here. Remove the connection in it, and add it again.',
      );
    return this.save(id, await this.documentAt(id));
  }

  private async documentAt(id: string): Promise<ClientDescription> {
    const { protocol, pathname, hash } = new URL(id);
    // A server that reaches private networks anyway may be trying a client out on one.
    if (!(protocol === 'https:' || this.settings.allowPrivateAddresses) || pathname === '/' || hash) {
      throw new OAuthError(
        'invalid_client',
        'A client_id that is an address must be https, with a path and no fragment.',
      );
    }
    const document = await this.fetch(id).catch((error: Error) => {
      throw new OAuthError('invalid_client', `The client's metadata document cannot be read: ${error.message}`);
    });
    if (document?.client_id !== id)
      throw new OAuthError('invalid_client', "The client's metadata document names another client_id.");
    return decodeKnown(ClientDescription, document, 'invalid_client');
  }

  private async fetch(address: string): Promise<{ client_id?: unknown } | null> {
    this.outbound.requireAllowed(address, 'client_id');
    const headers = { accept: 'application/json', 'user-agent': 'Throughline' };
    const answer = await this.outbound.send(address, { method: 'GET', headers, timeoutMs: DOCUMENT.timeoutMs });
    let bytes = Buffer.of();
    for await (const chunk of answer) {
      bytes = Buffer.concat([bytes, chunk]);
      if (bytes.length > DOCUMENT.maxBytes) throw new Error(`It is longer than ${DOCUMENT.maxBytes} bytes.`);
    }
    if (answer.statusCode !== 200) throw new Error(`Its address answered ${answer.statusCode}.`);
    // The parser's own message would quote what was fetched.
    return new Response(bytes).json().catch(() => Promise.reject(new Error('It is not JSON.'))) as Promise<object>;
  }

  private save(id: string, description: ClientDescription, secret?: string): Promise<OAuthClientEntity> {
    const { redirect_uris: redirectUris, client_name: name = 'An unnamed assistant' } = description;
    if (!redirectUris.every(isSafeRedirect)) {
      throw new OAuthError(
        'invalid_redirect_uri',
        "A redirect URI must be https, http on this machine, or an app's own scheme, with no fragment.",
      );
    }
    const secretHash = secret ? hashSecret(secret) : null;
    return this.database.autocommit((db) => saveClient(db, { id, name, redirectUris, secretHash }));
  }
}
