// A card's place among its parent and parts, as SQL about a row of `slices`.

/** Its own id and those of the cards above it, as text, which is how links name cards. */
export const LINEAGE = `CASE WHEN slices.parent_id IS NULL THEN ARRAY[slices.id::text] ELSE card_lineage(slices.id) END`;

const PARTS = 'FROM slices part WHERE part.parent_id = slices.id';

export const HAS_OPEN_PART = `EXISTS (SELECT ${PARTS} AND part.status = 'open' OFFSET 0)`;

const partsThatAre = (status: string): string => `'${status}', count(*) FILTER (WHERE part.status = '${status}')`;

/** A `SliceProgress`, or null for a card without parts. */
export const PROGRESS = `CASE WHEN EXISTS (SELECT ${PARTS} OFFSET 0) THEN (
  SELECT json_build_object('total', count(*), ${['open', 'shipped', 'dropped'].map(partsThatAre).join(', ')}) ${PARTS}) END`;
