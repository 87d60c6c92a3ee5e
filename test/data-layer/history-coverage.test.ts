import { afterEach, expect } from '@jest/globals';
import { slowTest } from '../support/depth.js';
import { TestServer } from '../support/server.js';
import { newStore, type Store } from '../support/store.js';

const server = new TestServer();
let store: Store;
afterEach(() => store.remove());

slowTest(
  'a start fails on a recorded table that no module places, and on a placed one that is not recorded',
  async () => {
    store = await newStore();
    await server.start(store);
    await server.sql(`
    CREATE TABLE questions (id integer PRIMARY KEY); CALL keep_history('questions', '{id}');
    DROP TRIGGER history_insert ON areas; DROP TRIGGER history_update ON areas; DROP TRIGGER history_delete ON areas`);
    await server.stop();
    await expect(server.start(store)).rejects.toThrow(/does not cover questions.*\n.*areas are not recorded/);
  },
);
