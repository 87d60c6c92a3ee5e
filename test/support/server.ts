import { afterAll, beforeAll, expect } from '@jest/globals';
import { SearchIndexer } from '../../src/modules/search/index.js';
import { backgroundTaskName, Database, Settings } from '../../src/platform/index.js';
import { startServer } from '../../src/server.js';
import { Client } from './client.js';
import { departuresFromContract, EVENT_SAMPLES } from './event-contract.js';
import { newStore, type Store } from './store.js';
import { Team } from './team.js';

export const OWNER_KEY = 'an-owner-key-that-only-tests-use-0123456789';

/** Set by jest/environment.js. */
declare const worker: { sharedServer?: TestServer; stopSharedServer(): Promise<void> };

/** The real application in this process, on a real database and a loopback port. */
export class TestServer {
  app;
  url: string;
  store: Store;
  operator: Client;

  async start(store: Store, env = {}) {
    // Nest has one logger for a process, so the shared server would write into this one's log.
    await worker.stopSharedServer();
    const { app, url } = await startServer(new Settings({ ...store.env, THROUGHLINE_OWNER_KEY: OWNER_KEY, ...env }));
    return Object.assign(this, { app, url, store, operator: new Client(url, OWNER_KEY) });
  }

  async stop() {
    await this.app?.close();
  }

  team() {
    return Team.foundIn(this);
  }

  sql(text: string, parameters?: unknown[]): Promise<any[]> {
    return this.app.get(Database).autocommit((db) => db.rows({}, text, parameters));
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

/**
 * A server with the default settings, which other files use before and after this one. It is for tests that touch
 * only workspaces of their own, from `server.team()`.
 */
export function useSharedServer() {
  const server = new TestServer();
  beforeAll(async () => {
    worker.sharedServer ??= await startSharedServer();
    const { app, url, store } = worker.sharedServer;
    Object.assign(server, { app, url, store, operator: new Client(url, OWNER_KEY) });
  });
  afterAll(() => expectEventsAsDeclared(server));
  return server;
}

/** Few tests search, and a search indexes what it needs, so this server indexes nothing in the background. */
async function startSharedServer() {
  const server = await new TestServer().start(await newStore());
  await server.app.get(SearchIndexer).beforeApplicationShutdown();
  return server;
}

/** A server for the calling file or block alone: for other settings, a restart, or SQL on whole tables. */
export function useServer(env = {}) {
  const server = new TestServer();
  let store: Store;
  beforeAll(async () => {
    store = await newStore();
    await server.start(store, env);
  });
  afterAll(() =>
    expectEventsAsDeclared(server).finally(async () => {
      await server.stop();
      await store.remove();
    }),
  );
  return server;
}

/** Every test's events are checked, so each path that emits one is held to the contract. */
async function expectEventsAsDeclared(server: TestServer) {
  expect(departuresFromContract(await server.sql(EVENT_SAMPLES))).toEqual([]);
}
