import { beforeEach } from '@jest/globals';
import type { Client } from '../support/client.js';
import { useSharedServer } from '../support/server.js';
import type { Team } from '../support/team.js';

/** A card whose calls name who makes them. Those that may be refused answer the whole reply. */
export class TestCard {
  constructor(
    private readonly person: Client,
    readonly id: number,
    readonly ref: string,
  ) {}

  read = () => this.person.rest('GET', `/slices/${this.id}`);
  list = async (what: string) => (await this.person.rest('GET', `/slices/${this.id}/${what}`))[what];
  edit = (by: Client, fields: object) => by.request('PATCH', `/slices/${this.id}`, fields);
  ship = (by: Client, more = {}) => this.edit(by, { status: 'shipped', ...more });
  verify = (by: Client, evidence = 'It got 401.', more = {}) =>
    by.request('PUT', `/slices/${this.id}/verification`, { evidence, ...more });
  report = (by: Client, status: string, more = {}) =>
    by.request('POST', `/slices/${this.id}/checks`, { name: 'tests', status, ...more });
  withdraw = (by: Client, name = 'tests') =>
    by.request('DELETE', `/slices/${this.id}/checks/${encodeURIComponent(name)}`);
  standing = async () => {
    const { stage, proof } = await this.read();
    return `${stage} ${proof}`;
  };
}

export class Crew {
  private constructor(
    readonly team: Team,
    readonly person: Client,
    readonly assistant: Client,
    readonly ci: Client,
  ) {}

  static async of(team: Team) {
    const [assistant, ci] = [await team.key({ name: 'Codex' }), await team.key({ name: 'CI', kind: 'integration' })];
    return new Crew(team, team.admin, assistant, ci);
  }

  async card(fields = {}, by = this.person) {
    const { id, ref } = await by.rest('POST', '/slices', { title: 'Expire', spec: 'Spec', doneWhen: 'A', ...fields });
    return new TestCard(this.person, id, ref);
  }

  async verifiedCard(fields = {}) {
    const card = await this.card(fields);
    await card.verify(this.assistant);
    return card;
  }

  settings = (settings: object) => this.person.rest('PATCH', '/workspace', settings);
  lastChange = async (): Promise<string> => (await this.person.rest('GET', '/changes?limit=1')).changes[0].id;
  undo = (by: Client, id: string) => by.request('POST', '/changes/undo', { id });
}

/** Gives each test a workspace with a person, an assistant and an integration. */
export function useCrew(take: (crew: Crew) => void) {
  const server = useSharedServer();
  beforeEach(async () => take(await Crew.of(await server.team())));
  return server;
}

/** The sentence of a reply that must be a refusal. */
export function refusalOf({ status, body }) {
  if (status < 400 || status >= 500) throw new Error(`Not refused: ${status} ${JSON.stringify(body)}`);
  return body.detail as string;
}
