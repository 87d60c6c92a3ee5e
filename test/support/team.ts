import { Client, unique } from './client.js';

/** A workspace of one test's own, so that tests can share a server. */
export class Team {
  private constructor(
    readonly slug: string,
    /** The full key of the workspace's only admin. */
    readonly admin: Client,
    readonly adminId: string,
    readonly adminEmail: string,
  ) {}

  static async found(operator: Client) {
    const slug = unique('team');
    const email = `admin@${slug}.example`;
    const inWorkspace = `?workspace=${slug}`;
    await operator.rest('POST', '/workspaces', { slug, name: slug });
    const { userId } = await operator.rest('POST', `/members${inWorkspace}`, { email, name: 'Admin', role: 'admin' });
    const { secret } = await operator.rest('POST', `/keys${inWorkspace}`, { name: 'Admin', kind: 'full', userId });
    await operator.rest('DELETE', `/members/${(await operator.rest('GET', '/me')).userId}${inWorkspace}`);
    return new Team(slug, new Client(operator.url, secret), userId, email);
  }

  /** By default an assistant key of the admin's. */
  async key(options = {}) {
    const { id, secret } = await this.admin.rest('POST', '/keys', { name: unique('key'), ...options });
    return Object.assign(new Client(this.admin.url, secret), { keyId: id as string });
  }

  /** A new member, as a client with their full key. */
  async member(role = 'editor') {
    const email = `${unique(role)}@${this.slug}.example`;
    const { userId } = await this.admin.rest('POST', '/members', { email, name: role, role });
    return Object.assign(await this.key({ userId, kind: 'full' }), { userId: userId as string, email });
  }
}
