import { Client } from './client.js';

export const PASSWORD = 'correct horse battery';

/** What a page of the app sends, with the cookie that it was last given. */
export class Browser {
  cookie = '';
  setCookie = '';

  constructor(private readonly server: { url: string }) {}

  async post(path: string, query: string, variables = {}, headers = {}) {
    const ours = { origin: this.server.url, 'throughline-workspace': '', cookie: this.cookie, ...headers };
    const response = await fetch(this.server.url + path, {
      method: 'POST',
      headers: Object.entries({ 'content-type': 'application/json', ...ours }).filter(([, value]) => value !== null),
      body: JSON.stringify({ query, variables }),
    });
    this.setCookie = response.headers.get('set-cookie') ?? this.setCookie;
    this.cookie = this.setCookie.split(';')[0];
    const { data, errors, detail } = (await response.json()) as any;
    return { data, problem: errors?.[0].message ?? detail };
  }

  signIn(email: string, password = PASSWORD) {
    const query =
      'mutation ($email: String!, $password: String!) { signIn(email: $email, password: $password) { workspace } }';
    return this.post('/graphql/session', query, { email, password });
  }

  accept(url: string, password = PASSWORD, more = '') {
    const query = `mutation ($token: String!, $password: String!) { acceptInvitation(token: $token, password: $password ${more}) { workspace } }`;
    return this.post('/graphql/session', query, { token: new URL(url).hash.slice(1), password });
  }

  changePassword(currentPassword: string, password: string, keepKeys = false) {
    const query = `mutation ($currentPassword: String!, $password: String!, $keepKeys: Boolean) {
      changePassword(currentPassword: $currentPassword, password: $password, keepKeys: $keepKeys) { workspace } }`;
    return this.post('/graphql/session', query, { currentPassword, password, keepKeys });
  }

  async fullKey(workspace: string) {
    const query = 'mutation { createKey(name: "Made here", kind: full) { secret } }';
    const { data } = await this.post('/graphql', query, {}, { 'throughline-workspace': workspace });
    return new Client(this.server.url, data.createKey.secret);
  }

  async workspaces(headers = {}) {
    const { data, problem } = await this.post('/graphql', '{ workspaces { workspaces { slug } } }', {}, headers);
    return problem ?? data.workspaces.workspaces.map(({ slug }) => slug);
  }
}
