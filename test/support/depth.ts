// `npm test` samples the sweeps, and SWEEP_DEPTH=whole runs them whole. SWEEP_SEED chooses other cases.
import { createHash } from 'node:crypto';
import { describe, test } from '@jest/globals';

/** Set by jest/environment.js. */
declare const isWhole: boolean;

const { SWEEP_SEED = '1' } = process.env;

export const WHOLE = isWhole;

/** For tests that take a second or more to start processes, restore a store, reach a limit or wait. A sample leaves them out. */
export const slowTest = WHOLE ? test : test.skip;
export const describeSlow = WHOLE ? describe : describe.skip;

/** Each subject has a seed of its own, so that adding one changes no other's cases. */
export const seedFor = (subject: string) =>
  createHash('sha256').update(`${SWEEP_SEED} ${subject}`).digest().readInt32BE();

/** Returns about one item in `n`, or all of them in a whole sweep. */
export const oneIn = <T extends { name: string }>(n: number, sweep: string, items: T[]) =>
  items.filter(({ name }) => WHOLE || seedFor(`${sweep} ${name}`) % n === 0);
