import { afterAll, beforeAll } from '@jest/globals';
import { backgroundTaskName, Database, Settings } from '../../src/platform/index.js';
import { startServer } from '../../src/server.js';
import { Client } from './client.js';
import { newStore, type Store } from './store.js';
import { Team } from './team.js';

export const OWNER_KEY = 'an-owner-key-that-only-tests-use-0123456789';

/** The real application in this process, on a real database and a loopback port. */
export class TestServer {
  app;
  url: string;
  store: Store;
  operator: Client;

  async start(store: Store, env = {}) {
    const { app, url } = await startServer(new Settings({ ...store.env, THROUGHLINE_OWNER_KEY: OWNER_KEY, ...env }));
    return Object.assign(this, { app, url, store, operator: new Client(url, OWNER_KEY) });
  }

  async stop() {
    await this.app?.close();
  }

  team() {
    return Team.found(this.operator);
  }

  sql(text: string, parameters?: unknown[]): Promise<any[]> {
    return this.app.get(Database).autocommit((db) => db.rows(text, parameters));
  }

  /** The statements that requests run during the work. Background tasks, which have no set moment, are left out. */
  async statementsOf(work: () => Promise<unknown>) {
    const { logger } = this.app.get(Database).connection.source;
    const statements = [];
    logger.logQuery = (query) => backgroundTaskName.getStore() || statements.push(query);
    await work().finally(() => delete logger.logQuery);
    return statements;
  }
}

/** One server for the tests of the calling file or block. */
export function useServer(env = {}) {
  const server = new TestServer();
  let store: Store;
  beforeAll(async () => {
    store = await newStore();
    await server.start(store, env);
  });
  afterAll(async () => {
    await server.stop();
    await store.remove();
  });
  return server;
}
