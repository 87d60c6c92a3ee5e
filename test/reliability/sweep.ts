// What the walks in this folder share. SWEEP_ROUNDS chooses more cases.
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll } from '@jest/globals';
import fc from 'fast-check';
import { backgroundTaskName, Database } from '../../src/platform/index.js';
import { seedFor } from '../support/depth.js';
import type { TestServer } from '../support/server.js';

export const ROUNDS = Number(process.env.SWEEP_ROUNDS ?? 1);
/** Far beyond any honest reply on a busy machine. It is there to name the call that hangs. */
const HANG_MS = 60_000;
export const TIMEOUT_MS = 300_000 * ROUNDS;

const BROKEN = /The server failed|Internal Server Error|"code":("internal"|-32603)/;

export function draw<T>(subject: string, arbitrary: fc.Arbitrary<T>, amount = 1): T[] {
  return fc.sample(fc.noBias(arbitrary), { seed: seedFor(subject), numRuns: amount });
}

/** So many of the items, or all where there are fewer. */
export function some<T>(subject: string, items: T[], amount: number): T[] {
  const length = Math.min(amount, items.length);
  return draw(subject, fc.shuffledSubarray(items, { minLength: length, maxLength: length }))[0];
}

/** Takes over the server's log, and gathers its errors. */
export function useErrorLog(server: TestServer) {
  const errors: string[] = [];
  const error = (message: unknown) => errors.push(String((message as Error)?.stack ?? message).slice(0, 600));
  beforeAll(() => server.app.useLogger({ log() {}, warn() {}, error }));
  return errors;
}

/** Shows `inspect` each statement of a request before it is sent. What `inspect` throws, the statement throws. */
export async function intercepting<T>(server: TestServer, inspect: (sql: string) => void, work: () => Promise<T>) {
  const { logger } = server.app.get(Database).connection.source;
  logger.logQuery = (sql: string) => backgroundTaskName.getStore() || inspect(sql);
  return work().finally(() => delete logger.logQuery);
}

export const brief = (value: unknown) => JSON.stringify(value).slice(0, 100);

/** Gathers the calls that got a 500, or had an error logged. */
export function useBreakages(server: TestServer) {
  const errors = useErrorLog(server);
  const found: string[] = [];
  return {
    /** Makes the call, and answers the text of its reply. */
    async watch(what: string, call: () => Promise<{ text: string }>) {
      const { text } = await unlessItHangs(what, call());
      if (BROKEN.test(text) || errors.length > 0) found.push(`${what}: ${errors.splice(0)[0] ?? text.slice(0, 300)}`);
      return text;
    },
    take: () => [...found.splice(0), ...errors.splice(0)],
  };
}

function unlessItHangs<T>(what: string, work: Promise<T>): Promise<T> {
  const done = new AbortController();
  const hang = sleep(HANG_MS, undefined, done).then(() => Promise.reject(new Error(`No reply to ${what}`)));
  return Promise.race([work, hang]).finally(() => done.abort());
}
