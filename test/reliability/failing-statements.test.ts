/** @wholeOn embedded */
// Fails each statement of each writing operation in turn. A new operation is covered without being named here; if its
// sample is refused or changes nothing, this fails until working-inputs.ts has an input for it.
import { randomUUID } from 'node:crypto';
import { beforeAll, expect, test } from '@jest/globals';
import type { Operation } from '../../src/core/index.js';
import { waysToSend } from '../access/transports.js';
import { furnishedWorld, type World } from '../access/world.js';
import { oneIn } from '../support/depth.js';
import { useServer } from '../support/server.js';
import { useSnapshots } from './snapshot.js';
import { intercepting, some, useErrorLog } from './sweep.js';
import { workingInput, WRITES } from './working-inputs.js';

const server = useServer();
const snapshot = useSnapshots(server);
const errors = useErrorLog(server);

const INJECTED = 'This statement was made to fail';

/** What an operation that is a series of transactions may keep of those that committed before the failure. */
const SERIES: Record<string, { tables: string[]; events: RegExp; recover?: string }> = {
  delegate: {
    tables: ['turns', 'turn_messages', 'model_usage', 'events', 'jobs', 'job_queue'],
    events: /^turn\./,
    // A turn whose end could not be recorded holds its place until its lease lapses.
    recover: 'UPDATE turns SET alive_until = now() WHERE ended_at IS NULL',
  },
  // The next sync goes on from the steps that were committed.
  reportGitBranches: { tables: ['repositories', 'commits', 'events', 'jobs', 'job_queue'], events: /^repository\./ },
};

/** Inputs that write only when the server's first admin sends them. */
const AS_OPERATOR = { setServerModelUse: { usesServerModel: false } };

let world: World;
beforeAll(async () => {
  world = await furnishedWorld(server);
});

/** Makes a call whose nth statement fails, if it has so many. */
async function failing<T>(nth: number, call: () => Promise<T>) {
  const sent: string[] = [];
  const inspect = (sql: string) => {
    // A rollback fails only with its connection, which rolls back all the same.
    if (sql !== 'ROLLBACK' && sent.push(sql) === nth) throw new Error(INJECTED);
  };
  errors.length = 0;
  const outcome = await intercepting(server, inspect, call);
  const before = sent.slice(0, nth - 1);
  const isCommitted = /INSERT INTO changes[^]*\nCOMMIT$/m.test(before.join('\n'));
  return { outcome, failed: sent[nth - 1], afterCommit: before.includes('COMMIT'), isCommitted };
}

/** Fails the first statement, then the second, and so on, and answers the outcome of the call that got through. */
async function walkStatements(operation: Operation) {
  const input = { ...(await workingInput(operation, world)), ...AS_OPERATOR[operation.name] };
  const [{ via, send }] = some(operation.name, waysToSend(operation, input), 1);
  // One key for all attempts: a failed one must not use it up.
  const sender = operation.name in AS_OPERATOR ? server.operator : world.team.admin;
  const client = sender.with({ 'idempotency-key': randomUUID() });
  const series = SERIES[operation.name];
  let since = await snapshot();
  for (let nth = 1; ; nth++) {
    const { outcome, failed, afterCommit, isCommitted } = await failing(nth, () => send(client));
    const { tables, events } = await since();
    // What follows a commit, such as recording what the reply showed, must not make the write look refused.
    const isAfterTheWrite = failed && isCommitted && !series;
    expect({ failed, looksRefused: Boolean(isAfterTheWrite && outcome.refused) }).toEqual({
      failed,
      looksRefused: false,
    });
    if (!failed || isAfterTheWrite)
      return { via, ...outcome, wrote: tables.some((table) => table !== 'idempotent_replies') };

    const kept = afterCommit ? series : undefined;
    const attempt = { via, nth, failed };
    expect({
      ...attempt,
      reply: outcome.text,
      logged: errors.join(),
      tables: tables.filter((table) => !kept?.tables.includes(table)),
      events: events.filter((type) => !kept?.events.test(type)),
    }).toEqual({
      ...attempt,
      reply: expect.stringContaining('The server failed'),
      logged: expect.stringContaining(INJECTED),
      tables: [],
      events: [],
    });
    if (!kept) continue;
    if (kept.recover) await server.sql(kept.recover);
    since = await snapshot();
  }
}

/** It only reads, and is a POST because its question is too long for an address. */
const WRITING = WRITES.filter(({ name }) => name !== 'findMissingCommits');
const SWEPT = oneIn(8, 'failing statements', WRITING);

test.each(SWEPT)('$name leaves nothing behind, whichever statement fails', async (operation) => {
  let last = await walkStatements(operation);
  if (last.refused || !last.wrote) {
    // Earlier operations may have used up what this one is aimed at.
    world = await furnishedWorld(server);
    last = await walkStatements(operation);
  }
  expect(last).toEqual({ via: last.via, text: last.text, refused: false, wrote: true });
});
