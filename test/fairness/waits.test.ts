import { afterEach, expect, jest, test } from '@jest/globals';
import { Authenticator } from '../../src/core/index.js';
import { RateLimit } from '../../src/platform/index.js';
import { Alarm } from '../../src/modules/orchestration/chat/alarm.js';
import { eventually } from '../support/eventually.js';
import { useSharedServer } from '../support/server.js';

const server = useSharedServer();

afterEach(() => void jest.restoreAllMocks());

async function waiting(amount: number) {
  const team = await server.team();
  const host = await team.key();
  const { code } = await team.admin.rest('POST', '/chats', { title: 'Tour' });
  jest.spyOn(server.app.get(RateLimit), 'spend').mockResolvedValue();
  const sleep = jest.spyOn(Alarm.prototype, 'sleep');
  const wait = (timeout = 50) => host.request('POST', `/chats/${code}/wait`, { timeout });
  const waits = Array.from({ length: amount }, () => wait());
  await eventually(() => expect(sleep).toHaveBeenCalledTimes(amount));
  /** The first wait to hear of a message finds its key gone, and so does each after it. */
  async function end() {
    await team.admin.rest('DELETE', `/keys/${host.keyId}`);
    await ask('Anyone?');
    return (await Promise.all(waits)).map(({ status }) => status);
  }
  const ask = (text: string) => team.admin.rest('POST', `/chats/${code}/messages`, { text });
  return { team, code, sleep, wait, waits, ask, end };
}

test('a message wakes one of the waits on its chat, and the next looks for more', async () => {
  const { sleep, waits, ask, end } = await waiting(20);
  const refresh = jest.spyOn(server.app.get(Authenticator), 'refresh');
  await ask('Hello');
  expect((await Promise.race(waits)).body.messages).toMatchObject([{ text: 'Hello' }]);
  await eventually(() => expect(sleep.mock.calls.length).toBeGreaterThan(20));
  expect(refresh.mock.calls.length).toBeLessThanOrEqual(3);
  expect((await end()).toSorted((a, b) => a - b)).toEqual([200, ...Array(19).fill(401)]);
});

test('a key may have 100 long calls open, which leaves other keys theirs', async () => {
  const { team, code, wait, end } = await waiting(100);
  expect((await wait(0)).body).toMatchObject({ code: 'rate_limited', detail: expect.stringMatching(/100 /) });
  expect(await team.admin.rest('POST', `/chats/${code}/wait`, { timeout: 0 })).toEqual({ messages: [] });
  await end();
});
