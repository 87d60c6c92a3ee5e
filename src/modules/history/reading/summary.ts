import { count, listed, quote } from '../../../core/index.js';
import { EFFECT, type Effect } from '../history.dto.js';

/** How many items of one kind a change affected in one way, and the title of one of them. */
export interface Tally {
  effect: Effect;
  kind: string;
  total: number;
  title: string;
}

const NOUNS: Record<string, string> = { board: 'map', slice: 'card' };
/** These hold other items, and are touched whenever one of those is. */
const CONTAINERS = new Set(['board', 'branch']);

/**
 * One sentence, such as `Added 3 blocks, changed the map "Garden".` It tells the most direct effects only. `fields` are
 * for a change that edited a single item.
 */
export function summarize(tallies: readonly Tally[], fields: readonly string[] = []): string {
  const told = [
    tallies.filter(({ effect }) => effect !== 'touched'),
    tallies.filter(({ kind }) => !CONTAINERS.has(kind)),
    tallies,
  ].find((some) => some.length > 0);
  if (!told) return 'Nothing changed.';
  const sentence = told
    .toSorted((a, b) => EFFECT.values.indexOf(a.effect) - EFFECT.values.indexOf(b.effect))
    .map((tally) => clause(tally, fields))
    .join(', ');
  return `${sentence[0]!.toUpperCase()}${sentence.slice(1)}.`;
}

/** What a person calls a kind of item. It also takes an item's stored name. */
export function nounOf(name: string): string {
  const kind = name.split(':')[0]!;
  return NOUNS[kind] ?? kind;
}

function clause({ effect, kind, total, title }: Tally, fields: readonly string[]): string {
  const noun = nounOf(kind);
  const things = total === 1 ? `the ${noun} ${quote(title)}` : count(total, noun).replace(/chs$/, 'ches');
  return fields.length > 0 ? `${effect} the ${listed(fields)} of ${things}` : `${effect} ${things}`;
}
