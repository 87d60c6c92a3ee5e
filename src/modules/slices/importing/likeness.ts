import type { Context } from '../../../core/index.js';
import { foldName } from '../areas/area-names.js';
import { findCards, findIds, type FoundCard } from './import.repository.js';
import { BLANK, fingerprintsOf } from './merging.js';
import type { IncomingCard } from './portable-card.js';

/** Unrelated cards often have the same status, area or tags, so only these show that a row is about its card. */
const TELLING_FIELDS = ['title', 'spec', 'doneWhen'] as const;

/** A row, and the card that has its key. */
export interface Match {
  row: IncomingCard;
  card: Pick<FoundCard, 'ref' | 'title'>;
  /** Whether they have more in common than the key. */
  isAlike: boolean;
}

export async function matchesOf(context: Context, rows: IncomingCard[]): Promise<Match[]> {
  const cards = await findCards(context, await findIds(context, rows));
  return rows.flatMap((row) => {
    const card = cards.get(row.key);
    return card ? { row, card, isAlike: isAlike(row, card) } : [];
  });
}

/** The card may have been edited here, so the row is also compared with what was last imported. */
function isAlike(row: IncomingCard, card: FoundCard): boolean {
  if (foldName(row.title) === foldName(card.title)) return true;
  const [file, here, last] = [fingerprintsOf(row), fingerprintsOf(card), card.record?.fingerprints];
  return TELLING_FIELDS.some(
    (name) => file[name] && file[name] !== BLANK[name] && [here[name], last?.[name]].includes(file[name]),
  );
}
