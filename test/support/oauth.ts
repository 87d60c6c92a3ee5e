import { createHash } from 'node:crypto';

export const VERIFIER = 'a-verifier-that-is-long-enough-for-pkce-0123456789';
export const CALLBACK = 'http://localhost/callback';

export async function registerClient(url: string, metadata = {}) {
  const response = await fetch(`${url}/oauth/register`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ client_name: 'Scribe', redirect_uris: [CALLBACK], logo_uri: 'ignored', ...metadata }),
  });
  return (await response.json()) as any;
}

/** The authorization endpoint's answer, unfollowed. */
export function authorize(url: string, { client_id }: { client_id: string }, more = {}) {
  const challenge = {
    code_challenge: createHash('sha256').update(VERIFIER).digest('base64url'),
    code_challenge_method: 'S256',
  };
  const query = new URLSearchParams({
    client_id,
    response_type: 'code',
    redirect_uri: CALLBACK,
    state: 'a b&c',
    ...challenge,
    ...more,
  });
  return fetch(`${url}/oauth/authorize?${query}`, { redirect: 'manual' });
}

/** The id that the consent page would be given. */
export async function askForConsent(url: string, client: { client_id: string }, more = {}) {
  const response = await authorize(url, client, more);
  if (response.status !== 302) throw new Error(await response.text());
  return new URL(response.headers.get('location'), url).searchParams.get('request');
}

/** A form sent to one of the OAuth endpoints, and its answer. */
export async function postForm(url: string, path: string, form: Record<string, string>, headers = {}) {
  const response = await fetch(`${url}/oauth/${path}`, { method: 'POST', headers, body: new URLSearchParams(form) });
  return (await response.json()) as any;
}
