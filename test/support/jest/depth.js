const DEPTHS = ['sample', 'split', 'whole'];
const DATABASES = ['embedded', 'postgres'];

export const depth = process.env.SWEEP_DEPTH ?? 'sample';
if (!DEPTHS.includes(depth)) throw new Error(`SWEEP_DEPTH must be one of: ${DEPTHS.join(', ')}.`);

const database = process.env.TEST_DATABASE_URL ? 'postgres' : 'embedded';

/** CI runs the suite on both databases. At its depth, `split`, a file with a `@wholeOn` docblock is whole on only that one. */
export function runsWhole({ wholeOn = database }) {
  if (!DATABASES.includes(wholeOn)) throw new Error(`@wholeOn must be one of: ${DATABASES.join(', ')}.`);
  return depth === 'whole' || (depth === 'split' && wholeOn === database);
}
