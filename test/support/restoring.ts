import console from 'node:console';
import fs from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, jest } from '@jest/globals';
import { backUp, restoreFrom } from '../../src/cli/backup.js';
import { Connection } from '../../src/cli/connection.js';
import { Settings } from '../../src/platform/index.js';
import { type Client, unique } from './client.js';
import { askForConsent, postForm, registerClient, VERIFIER } from './oauth.js';
import { OWNER_KEY, TestServer } from './server.js';
import { newStore, type Store } from './store.js';
import type { Team } from './team.js';

/** Gives the file a server of its own, which can go back to a backup. `env` is read at each start. */
export function useRestorableServer(env = () => ({})) {
  const server = new TestServer();
  const stores: Store[] = [];
  const log = jest.spyOn(console, 'log').mockImplementation(() => {});

  const start = () => server.start(server.store, env());
  const inFolder = (name: string) => join(server.store.env.THROUGHLINE_DATA_DIR, name);
  const endingsFile = () => inFolder('ended-access.jsonl');
  const now = (client: Client) => client.at(server.url);
  const statusOf = async (client: Client, route = '/me') => (await now(client).request('GET', route)).status;

  async function takeBackup() {
    const archive = inFolder(unique('backup'));
    const settings = new Settings({ THROUGHLINE_URL: server.url, THROUGHLINE_KEY: OWNER_KEY });
    await backUp(new Connection(settings, 'operator'), archive);
    return archive;
  }

  /** Restores in a new data folder that has a copy of the endings, and returns what the command printed. */
  async function goBackTo(archive: string, { edit = (endings: string) => endings, beforeStart = () => {} } = {}) {
    await server.stop();
    const endings = edit(fs.readFileSync(endingsFile(), 'utf8'));
    stores.push((server.store = await newStore({ migrated: false })));
    if (endings) fs.writeFileSync(endingsFile(), endings);
    log.mockClear();
    await restoreFrom(new Settings(server.store.env), archive);
    beforeStart();
    await start();
    return log.mock.calls.join('\n');
  }

  /** Connects a client by OAuth, and returns its first tokens with the way to refresh any. */
  async function connectByOAuth({ admin }: Team) {
    const { client_id } = await registerClient(server.url);
    const request = await askForConsent(server.url, { client_id });
    const { returnTo } = await admin.rest('POST', `/consents/${request}`, { allow: true });
    const ask = (form: object) => postForm(server.url, 'token', { client_id, ...form });
    const code = new URL(returnTo).searchParams.get('code');
    return {
      first: await ask({ grant_type: 'authorization_code', code, code_verifier: VERIFIER }),
      refresh: ({ refresh_token }) => ask({ grant_type: 'refresh_token', refresh_token }),
    };
  }

  beforeAll(async () => {
    stores.push((server.store = await newStore()));
    await start();
  }, 120_000);

  afterAll(async () => {
    log.mockRestore();
    await server.stop();
    for (const store of stores) await store.remove();
  });

  return { server, start, endingsFile, now, statusOf, takeBackup, goBackTo, connectByOAuth };
}
