import type { FastifyRequest } from 'fastify';
import { AUTH_METHOD } from '../../modules/identity/index.js';

export const RESOURCE_METADATA = '/.well-known/oauth-protected-resource';
export const SERVER_METADATA = '/.well-known/oauth-authorization-server';

/** Returns the public address, or else the one that the client used, which the address guard has accepted. */
export function issuerFor({ headers }: FastifyRequest, publicUrl: string | undefined): string {
  // It is spelled as a URL parser would, with no capitals or default port, because clients compare it with what theirs gives.
  return new URL(publicUrl ?? `http://${headers.host}`).href.replace(/\/$/, '');
}

/** Returns the WWW-Authenticate header of a 401 from MCP, so that a client with no key can find where to sign in. */
export function challengeOf(issuer: string, { sentToken }: { sentToken: boolean }): string {
  const fault = sentToken ? ', error="invalid_token"' : '';
  return `Bearer realm="throughline", resource_metadata="${issuer}${RESOURCE_METADATA}/mcp"${fault}`;
}

/** Follows RFC 9728. */
export function resourceMetadata(issuer: string): object {
  return {
    resource: `${issuer}/mcp`,
    resource_name: 'Throughline',
    authorization_servers: [issuer],
    bearer_methods_supported: ['header'],
  };
}

/** Follows RFC 8414. */
export function serverMetadata(issuer: string): object {
  return {
    issuer,
    authorization_endpoint: `${issuer}/oauth/authorize`,
    token_endpoint: `${issuer}/oauth/token`,
    registration_endpoint: `${issuer}/oauth/register`,
    revocation_endpoint: `${issuer}/oauth/revoke`,
    response_types_supported: ['code'],
    grant_types_supported: ['authorization_code', 'refresh_token'],
    code_challenge_methods_supported: ['S256'],
    token_endpoint_auth_methods_supported: AUTH_METHOD.values,
    revocation_endpoint_auth_methods_supported: AUTH_METHOD.values,
    client_id_metadata_document_supported: true,
    authorization_response_iss_parameter_supported: true,
  };
}
