import { expect } from '@jest/globals';
import { MIGRATIONS } from '../../src/platform/database/migrations/index.js';
import { Database, Settings } from '../../src/platform/index.js';
import { slowTest } from '../support/depth.js';
import { newStore, type Store } from '../support/store.js';

const RELEASED_SCHEMA = 26;
const ID = `'00000000-0000-0000-0000-000000000001'`;

/** Cards of the released schema, whose history has been pruned. An assistant wrote the second one's done-when. */
const RELEASED_CARDS = [
  `INSERT INTO users (id, email) VALUES (${ID}, 'ana@example.com')`,
  `INSERT INTO workspaces (id, slug, name) VALUES (${ID}, 'old', 'Old')`,
  `INSERT INTO slices (id, number, workspace_id, creator_id, rank, title, spec, done_when, evidence, verified_at, evidence_outdated, status)
   SELECT n, n, ${ID}, ${ID}, 'a', 'Card', 'Spec', 'Done', 'Saw ' || n, now(), outdated, status
   FROM (VALUES (1, false, 'open'), (2, true, 'open'), (3, false, 'shipped'), (4, true, 'shipped')) cards (n, outdated, status)`,
  `INSERT INTO slice_activity (slice_id, kind, body, author_id, by_assistant, at)
   SELECT n, 'change', body, ${ID}, by_assistant, now() - interval '1 minute' FROM (VALUES
     (1, 'Created without an area.', false), (1, 'Recorded evidence.', true),
     (2, 'Created without an area.', false), (2, 'Changed the done-when.', true)) lines (n, body, by_assistant)`,
];

async function query(store: Store, statements: string[]) {
  const database = await Database.open(new Settings(store.env), []);
  const last = async (db) => {
    for (const sql of statements.slice(0, -1)) await db.run(sql);
    return db.rows({}, statements.at(-1));
  };
  return database.write(last).finally(() => database.onApplicationShutdown());
}

slowTest('released cards get their evidence as records, and outdated ones go back to executing', async () => {
  const store = await newStore({ migrated: false });
  const later = MIGRATIONS.splice(RELEASED_SCHEMA);
  await query(store, RELEASED_CARDS).finally(() => MIGRATIONS.push(...later));
  const cards = await query(store, [
    `SELECT stage, proof, done_when_state, v.evidence, key_kind FROM slices s JOIN slice_verifications v ON slice_id = s.id ORDER BY s.id`,
  ]).finally(() => store.remove());
  expect(cards).toMatchObject([
    { stage: 'ready_to_ship', proof: 'claimed', doneWhenState: 'agreed', evidence: 'Saw 1', keyKind: 'assistant' },
    { stage: 'executing', proof: 'none', doneWhenState: 'proposed', evidence: 'Saw 2', keyKind: null },
    { stage: 'shipped', proof: 'claimed', evidence: 'Saw 3' },
    { stage: 'shipped', proof: 'none', evidence: 'Saw 4' },
  ]);
});
