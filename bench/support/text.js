// Made-up prose that is the same on every run. Its words are built like English ones, since that decides what a
// substring index has to do, and their frequencies follow Zipf's law.
export const VOCABULARY = 50_000;
const COMMONEST = 'the of and to a in is that it for was on with as be at by this had not are but from or have'.split(
  ' ',
);
const ONSETS = 'b c d f g h j k l m n p r s t v w z br ch cl cr dr fl gr pl pr sh st th tr'.split(' ');
const RHYMES = 'a e i o u y al an ar at ed en er es ex ig in is it on op or ost ou um un ea ack end'.split(' ');
const SYLLABLES = ONSETS.flatMap((onset) => RHYMES.map((rhyme) => onset + rhyme));

let seed = 1;
export const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
export const below = (limit) => Math.floor(random() * limit);

const syllableOf = (n) => SYLLABLES[(n * 337) % SYLLABLES.length];

/** The rarer, the longer. */
export function wordOfRank(rank) {
  const rest = Math.floor(rank / SYLLABLES.length);
  return COMMONEST[rank - 1] ?? syllableOf(rank) + (rest > 0 ? syllableOf(rest * 31 + rank) : '');
}

/** A word of three syllables, which `words` never gives. */
export const rareWordOf = (n) => wordOfRank(VOCABULARY + n) + syllableOf(n * 7);

export const words = (amount) =>
  Array.from({ length: amount }, () => wordOfRank(Math.floor(VOCABULARY ** random()))).join(' ');
