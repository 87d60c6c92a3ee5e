import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import { untilIndexed } from './search.js';
import { rareWordOf, words } from './text.js';

const AREAS = 10;

/** Eighty words of spec, one of which is the card's own. */
export const cardOf = (n) => ({ title: words(5), spec: `${words(79)} ${rareWordOf(n)}`, done_when: words(8) });

/** A fifth are shipped, and the rest are ready to be claimed. */
export function makeCards(amount) {
  return Array.from({ length: amount }, (_, n) => ({
    id: n + 1,
    ...cardOf(n),
    area: `Area ${n % AREAS}`,
    status: Math.floor(n / AREAS) % 5 === 0 ? 'Done' : 'Open',
  }));
}

/** By `throughline import`, so that history and the search index are as full as they would really be. */
export async function loadCards(server, cards) {
  console.error(`Loading ${cards.length} cards…`);
  const file = join(server.env.THROUGHLINE_DATA_DIR, 'cards.csv');
  writeFileSync(file, stringify(cards, { header: true }));
  await server.command('import', file);
  await untilIndexed(server);
  return (await server.rest('GET', '/areas')).areas.map(({ id }) => id);
}
