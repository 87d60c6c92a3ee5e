import { choice, type ValueOf } from '../../../core/index.js';

/** The stages at which a card has work for whoever claims it. */
export const CLAIM_STAGE = choice('ClaimStage', ['needs_design', 'needs_done_when', 'executing']);
export type ClaimStage = ValueOf<typeof CLAIM_STAGE>;

export const READINESS = choice('SliceReadiness', [
  'ready',
  'wrong_stage',
  'held',
  'blocked',
  'awaits_answer',
  'awaits_parts',
  'awaits_check',
  'assigned',
]);
export type Readiness = ValueOf<typeof READINESS>;
export type Obstacle = Exclude<Readiness, 'ready'>;
