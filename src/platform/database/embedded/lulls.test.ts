import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { Lulls } from './lulls.js';

test('upkeep waits for all of a call’s uses of the connection', async () => {
  const lulls = new Lulls();
  const order: string[] = [];
  lulls.noteBegun();
  const upkeep = lulls.next().then(() => order.push('upkeep'));
  lulls.noteEnded();
  lulls.noteBegun();
  await nextTurn();
  order.push('call');
  lulls.noteEnded();
  await upkeep;
  expect(order).toEqual(['call', 'upkeep']);
});

test('calls that never pause do not starve it', async () => {
  const lulls = new Lulls();
  const upkeep = { hasBegun: false };
  lulls.noteBegun();
  void lulls.next().then(() => (upkeep.hasBegun = true));
  while (!upkeep.hasBegun) {
    lulls.noteBegun();
    lulls.noteEnded();
    await nextTurn();
  }
  expect(upkeep.hasBegun).toBe(true);
});
