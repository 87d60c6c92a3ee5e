// The one rule for which cards are ready, as SQL about a row of `slices`. `$1` is the workspace.
import { BLOCKS, ITEM_LINKS_VIEW } from '../../items/index.js';
import { HAS_OPEN_PART, LINEAGE } from '../parts/lineage.repository.js';
import { AWAITS_CHECK } from '../proof/holds.repository.js';
import type { ClaimStage, Obstacle } from './readiness.dto.js';

function blockersOf(cards: string): string {
  return `
  FROM ${ITEM_LINKS_VIEW} l JOIN slices blocker ON blocker.id = (CASE WHEN l.from_kind = 'slice' THEN l.from_ref END)::integer
  WHERE l.to_ref = ${cards} AND l.to_kind = 'slice' AND l.relation = '${BLOCKS}'`;
}

/** The cards that block it directly, open or not, as `blocker`. */
export const ALL_BLOCKERS = blockersOf('slices.id::text');

/** The open cards that block it or a card above it, as `blocker`. One that blocks several of those is repeated. */
export const BLOCKERS = `${blockersOf(`ANY(${LINEAGE})`)} AND blocker.status = 'open'`;

/** The leases on it that have not run out, as `claim`. Those on a closed card hold nothing. */
export const HOLDS = `
  FROM slice_claims claim
  WHERE claim.slice_id = slices.id AND claim.expires_at > statement_timestamp() AND slices.status = 'open'`;

/** Its open questions, as `asked`. Those on a closed card have lapsed. */
export const OPEN_QUESTIONS = `
  FROM slice_questions asked WHERE asked.slice_id = slices.id AND asked.status = 'open' AND slices.status = 'open'`;

// OFFSET 0 keeps each a probe for one card, so that the first ready card is found without looking at the rest.
export const IS_BLOCKED = `EXISTS (SELECT ${BLOCKERS} OFFSET 0)`;
export const IS_HELD = `EXISTS (SELECT ${HOLDS} OFFSET 0)`;
export const AWAITS_ANSWER = `EXISTS (SELECT ${OPEN_QUESTIONS} OFFSET 0)`;

/** These keep a card even from someone who asks for it by name. The others only keep it from being handed out. */
export const BARRIERS: readonly Obstacle[] = ['held', 'blocked', 'awaits_answer'];

/** `userId` is SQL for the person who would take it. No condition is ever null. */
function obstaclesFor(userId: string, stage: ClaimStage): Record<Obstacle, string> {
  return {
    wrong_stage: `stage <> '${stage}'`,
    held: IS_HELD,
    blocked: IS_BLOCKED,
    awaits_answer: AWAITS_ANSWER,
    awaits_parts: HAS_OPEN_PART,
    awaits_check: stage === 'executing' ? AWAITS_CHECK : 'false',
    assigned: `coalesce(assignee_id <> ${userId}, false)`,
  };
}

export function isReadyFor(userId: string, stage: ClaimStage = 'executing'): string {
  const conditions = Object.values(obstaclesFor(userId, stage)).map((obstacle) => `NOT (${obstacle})`);
  return `(${conditions.join(' AND ')})`;
}

/** Returns SQL for the card's `Readiness`: the first of its obstacles, or of those in `among`. */
export function readinessFor(userId: string, stage: ClaimStage, among?: readonly Obstacle[]): string {
  const cases = Object.entries(obstaclesFor(userId, stage))
    .filter(([name]) => among?.includes(name as Obstacle) ?? true)
    .map(([name, condition]) => `WHEN ${condition} THEN '${name}'`);
  return `CASE ${cases.join(' ')} ELSE 'ready' END`;
}
