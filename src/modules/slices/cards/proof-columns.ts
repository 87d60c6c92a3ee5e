// The columns of a card's proof that follow from a transition, whatever its cause.
import { hash } from 'node:crypto';
import { isAssistant, Refusal } from '../../../core/index.js';
import type { DoneWhenState } from '../proof/proof-types.js';
import type { CardPatch, CardState, Cause, KnownCard } from './cause.js';
import { unmetChecksOf } from './gates.js';

/** In `evidenceFor`, for imported evidence whose done-when is not known. */
const NO_DONE_WHEN_HERE = '';

export function hasNewEvidence(current: CardState, after: CardState): boolean {
  return after.evidence !== '' && (after.evidence !== current.evidence || after.verifiedAt !== current.verifiedAt);
}

/**
 * A change of the done-when outdates evidence for good, unless it is undone. An undo can also put old evidence beside
 * another done-when than the one that it was recorded for, which the digest in `evidenceFor` shows.
 */
export function freshness(current: CardState, after: CardState, cause: Cause): CardPatch {
  const { evidence, evidenceFor, evidenceOutdated, doneWhen } = after;
  if (!evidence) return { verifiedAt: null, evidenceOutdated: false, evidenceFor: current.evidence ? null : undefined };
  const isNew = hasNewEvidence(current, after);
  if (isNew && cause.kind !== 'undo') return { evidenceFor: evidenceOutdated ? NO_DONE_WHEN_HERE : digest(doneWhen) };
  const isOvertaken = !isNew && !current.evidenceOutdated && doneWhen !== current.doneWhen;
  const isMisplaced = cause.kind === 'undo' && typeof evidenceFor === 'string' && evidenceFor !== digest(doneWhen);
  return { evidenceOutdated: evidenceOutdated || isOvertaken || isMisplaced };
}

export function doneWhenState(before: CardState | undefined, after: CardState, cause: Cause): DoneWhenState {
  if (!before && cause.kind === 'undo') return after.doneWhenState;
  const { doneWhen: earlier = '', doneWhenState: state = 'proposed', status } = before ?? {};
  const isRewritten = after.doneWhen !== earlier;
  if (!isAssistant(cause.actor)) {
    const isShipping = after.status === 'shipped' && status !== 'shipped';
    const isConfirmed = cause.kind === 'edit' && !!cause.confirmsDoneWhen;
    const vouches = isConfirmed || (isShipping && state === 'rewritten') || (isRewritten && cause.kind !== 'undo');
    if (!vouches) return after.doneWhenState;
    return after.doneWhen ? 'agreed' : 'proposed';
  }
  if ((cause.kind === 'edit' && cause.confirmsDoneWhen) || (!isRewritten && after.doneWhenState !== state)) {
    throw new Refusal('forbidden', 'Only a person may confirm a done-when, or take that back. Ask one to do it.');
  }
  // An assistant's undo is a rewrite too, since it may bring back words that their author has since replaced.
  return !isRewritten || state === 'proposed' ? state : 'rewritten';
}

/** A card keeps the proof and the override that it shipped with, until it is reopened. */
export function shippingRecord(before: KnownCard | undefined, after: CardState, cause: Cause): CardPatch {
  if (cause.kind === 'edit' && cause.override !== undefined) requireMayOverride(after, cause);
  if (after.status !== 'shipped') {
    return before?.status === 'shipped' || after.shippedProof ? { shippedProof: null, override: null } : {};
  }
  if (before?.status === 'shipped') return { shippedProof: after.shippedProof ?? before.shippedProof };
  const byWords = after.evidenceOutdated ? 'none' : 'claimed';
  if (!before && cause.kind === 'undo') return { shippedProof: after.shippedProof ?? byWords };
  const shippedProof = before?.proof === 'ran' || before?.proof === 'checked' ? before.proof : byWords;
  const checks = unmetChecksOf(before, cause).map(({ name }) => name);
  const reason = checks.length > 0 && reasonToOverride(before, after, checks, cause);
  const { email, key } = cause.actor;
  return { shippedProof, override: reason ? { reason, checks, authorEmail: email, keyName: key.name } : null };
}

function requireMayOverride({ status }: CardState, { actor }: Cause): void {
  if (isAssistant(actor)) {
    throw new Refusal('forbidden', 'Only a person may ship past a check. Leave `override` out, or ask one to do it.');
  }
  if (status !== 'shipped')
    throw new Refusal('invalid', '`override` is a reason to ship. Send it with the `status` shipped.');
}

/** An undo brings an earlier reason back only if it was given for all of these checks. */
function reasonToOverride(
  before: KnownCard | undefined,
  { override }: CardState,
  checks: string[],
  cause: Cause,
): string | undefined {
  if (cause.kind === 'edit') return cause.override;
  if (cause.kind === 'import') return before ? undefined : `Imported as finished from ${cause.source}.`;
  return checks.every((name) => override?.checks.includes(name)) ? override?.reason : undefined;
}

function digest(doneWhen: string): string {
  return hash('md5', doneWhen);
}
