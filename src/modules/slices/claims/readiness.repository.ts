// What keeps a card from being taken, as SQL about a row of `slices`. `$1` is the workspace.
import { BLOCKS, ITEM_LINKS_VIEW } from '../../items/index.js';

/** The cards that block it, open or not, as `blocker`. */
export const ALL_BLOCKERS = `
  FROM ${ITEM_LINKS_VIEW} l JOIN slices blocker ON blocker.id = (CASE WHEN l.from_kind = 'slice' THEN l.from_ref END)::integer
  WHERE l.to_ref = slices.id::text AND l.to_kind = 'slice' AND l.relation = '${BLOCKS}'`;

/** The open cards that it waits for, as `blocker`. */
export const BLOCKERS = `${ALL_BLOCKERS} AND blocker.status = 'open'`;

/** The leases on it that have not run out, as `claim`. Those on a closed card hold nothing. */
export const HOLDS = `
  FROM slice_claims claim
  WHERE claim.slice_id = slices.id AND claim.expires_at > statement_timestamp() AND slices.status = 'open'`;

// OFFSET 0 keeps each a probe for one card, so that the first ready card is found without looking at the rest.
export const IS_BLOCKED = `EXISTS (SELECT ${BLOCKERS} OFFSET 0)`;
export const IS_HELD = `EXISTS (SELECT ${HOLDS} OFFSET 0)`;

export function isSomeoneElses(userId: string): string {
  return `coalesce(assignee_id <> ${userId}, false)`;
}

export function isReadyFor(userId: string): string {
  return `(stage = 'executing' AND NOT ${isSomeoneElses(userId)} AND NOT ${IS_HELD} AND NOT ${IS_BLOCKED})`;
}
