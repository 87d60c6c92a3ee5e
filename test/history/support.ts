import type { Client } from '../support/client.js';
import type { TestServer } from '../support/server.js';

export const LONG_AGO = '2000-01-01T00:00:00Z';

/** Does the work, and gives the id of its change. */
export async function changeOf(client: Client, work: Promise<unknown>): Promise<string> {
  await work;
  return (await client.rest('GET', '/changes?limit=1')).changes[0].id;
}

export const undo = (client: Client, target: object) => client.rest('POST', '/changes/undo', target);

/** `all` is the target of an undo of everything that the assistant does. */
export async function personAndAssistant(server: TestServer) {
  const team = await server.team();
  const ai = await team.key({ name: 'Scribe' });
  const { keys } = await team.admin.rest('GET', '/keys');
  const all = { key: keys.find(({ name }) => name === 'Scribe').id, since: LONG_AGO };
  return { team, admin: team.admin, ai, all };
}
