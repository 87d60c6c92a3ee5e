// Finds which fields a finished reply really holds. It looks at what was sent, so no way of shortening a reply can
// make a text count as read.
import { isDeepStrictEqual } from 'node:util';
import { snakeCase } from 'change-case';
import { groupBy, memoized } from '../collections.js';
import type { Copy, FieldValues, Sighting } from './readable.js';

/** The parts under which the first and the last page of a long text are kept. */
export const [FIRST_PAGE, LAST_PAGE] = ['first page', 'last page'] as const;
/** This many characters tell that a reply holds the start or the end of a text. */
const EDGE = 40;
/** What quoting, nesting and escaping add to a user's text when it is set in a larger document. */
const MARKUP = /[\s\\#>]+/g;
/** The keys of a structured text that no rendering spells out. */
const UNSPOKEN = new Set(['type', 'id']);

/** The whole text, as it stood when one of its pages was shown. */
export interface PagedText {
  version: number;
  value: unknown;
}

type Extent = 'whole' | typeof FIRST_PAGE | typeof LAST_PAGE | undefined;

const snake = memoized((name: string) => snakeCase(name));

export function partName(field: string, part: string): string {
  return `${field}#${part}`;
}

/** Returns the fields that `extentOf` finds, each under the name that it is kept by. */
export function shownOf(sighting: Sighting, extentOf: (field: string) => Extent = () => 'whole'): Copy {
  const values: FieldValues = {};
  for (const [field, value] of Object.entries(sighting.values)) {
    const [extent, part] = [extentOf(field), sighting.parts?.[field]];
    if (extent === 'whole') values[part ? partName(field, part) : field] = value;
    else if (extent && !part)
      values[partName(field, extent)] = { version: sighting.version, value } satisfies PagedText;
  }
  return { item: sighting.item, version: sighting.version, values, drifting: sighting.drifting };
}

export function shownInJson(reply: unknown, sightings: readonly Sighting[]): Copy[] {
  const byId = groupBy(objectsWithId(reply), (object) => object.id);
  return sightings.flatMap((sighting) =>
    (byId.get(sighting.id) ?? []).map((object) =>
      shownOf(sighting, (field) => {
        const [value, sent] = [sighting.values[field], field in object ? object[field] : object[snake(field)]];
        if (isDeepStrictEqual(sent, value) || (sent === undefined && sighting.omitted?.includes(field))) return 'whole';
        if (typeof value !== 'string' || typeof sent !== 'string' || !sent) return undefined;
        return pageOf(value.startsWith(sent), value.endsWith(sent));
      }),
    ),
  );
}

export function shownInProse(reply: unknown, sightings: readonly Sighting[]): Copy[] {
  if (sightings.length === 0) return [];
  const prose = textsIn(reply).join('');
  return sightings.flatMap((sighting) => {
    const isNamed = prose.includes(sighting.mark.replaceAll(MARKUP, ''));
    // Only the first page of a document about one item names it.
    if (!isNamed && sightings.length > 1) return [];
    return shownOf(sighting, (field) => {
      const texts = sighting.prose.includes(field) ? textsIn(sighting.values[field]) : [];
      if (texts.length === 0) return isNamed ? 'whole' : undefined;
      if (texts.every((text) => prose.includes(text))) return 'whole';
      const [start, end] = [texts[0]!.slice(0, EDGE), texts.at(-1)!.slice(-EDGE)];
      return pageOf(isNamed && prose.includes(start), prose.includes(end));
    });
  });
}

/** A cut text that seems to show both of its ends repeats itself, and is taken for the first page. */
function pageOf(hasStart: boolean, hasEnd: boolean): Extent {
  if (hasStart) return FIRST_PAGE;
  return hasEnd ? LAST_PAGE : undefined;
}

function textsIn(value: unknown): string[] {
  if (value === null || value === undefined) return [];
  if (typeof value !== 'object') return [String(value).replaceAll(MARKUP, '')].filter(Boolean);
  return Object.entries(value).flatMap(([key, member]) => (UNSPOKEN.has(key) ? [] : textsIn(member)));
}

function objectsWithId(value: unknown): FieldValues[] {
  if (typeof value !== 'object' || value === null) return [];
  const nested = Object.values(value).flatMap(objectsWithId);
  return 'id' in value ? [value, ...nested] : nested;
}
