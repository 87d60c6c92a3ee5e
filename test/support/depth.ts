// `npm test` samples the sweeps, and SWEEP_DEPTH=whole runs them whole, as CI does. SWEEP_SEED chooses other cases.
import { createHash } from 'node:crypto';
import { test } from '@jest/globals';

const { SWEEP_DEPTH = 'sample', SWEEP_SEED = '1' } = process.env;
if (!['sample', 'whole'].includes(SWEEP_DEPTH)) throw new Error('SWEEP_DEPTH must be "sample" or "whole".');

export const WHOLE = SWEEP_DEPTH === 'whole';

/** For a test that spends seconds on starting or stopping further servers and stores. A sample leaves it out. */
export const slowTest = WHOLE ? test : test.skip;

/** Each subject has a seed of its own, so that adding one changes no other's cases. */
export const seedFor = (subject: string) =>
  createHash('sha256').update(`${SWEEP_SEED} ${subject}`).digest().readInt32BE();

/** Returns about one item in `n`, or all of them in a whole sweep. */
export const oneIn = <T extends { name: string }>(n: number, sweep: string, items: T[]) =>
  items.filter(({ name }) => WHOLE || seedFor(`${sweep} ${name}`) % n === 0);
