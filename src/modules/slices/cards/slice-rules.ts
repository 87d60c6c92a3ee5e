import { changedFields, Refusal, requirePersonIfReserved, type Actor } from '../../../core/index.js';
import type { SlicePatch } from './slice-rows.js';
import type { StoredSlice } from './slices.dto.js';

type Content = Pick<SlicePatch, 'title' | 'spec' | 'constraints' | 'doneWhen' | 'tags'>;

/** White space alone is no text; anything else is kept exactly. */
export function emptyIfBlank<Text extends string | undefined>(text: Text): Text | '' {
  return text?.trim() === '' ? '' : text;
}

/** What a caller wrote, as it is stored. */
export function contentOf({ title, spec, constraints, doneWhen, tags }: Content): Content {
  return {
    title,
    spec: emptyIfBlank(spec),
    constraints: emptyIfBlank(constraints),
    doneWhen: emptyIfBlank(doneWhen),
    tags: tags && [...new Set(tags)],
  };
}

/** What really changes when a card is asked to, with what follows from that. Refuses what would break the evidence gate. */
export function settle(actor: Actor, current: StoredSlice, wanted: SlicePatch): SlicePatch {
  const patch: SlicePatch = changedFields<SlicePatch>(current, wanted);
  if (patch.status === 'shipped') requireShippable(actor, current);
  if (patch.evidence === '' && current.status === 'shipped') {
    throw new Refusal(
      'refused',
      `${current.ref} is shipped, so its \`evidence\` must stay. Set its status to open first.`,
    );
  }
  if (patch.status) patch.closedAt = closingTime(patch.status);
  if (patch.doneWhen !== undefined && current.evidence) patch.evidenceOutdated = true;
  return patch;
}

/** Evidence is stamped even when its words are the same, since it says that they hold now. */
export function verification(evidence: string): SlicePatch {
  const text = emptyIfBlank(evidence);
  return { evidence: text, verifiedAt: text ? new Date().toISOString() : null, evidenceOutdated: false };
}

/** The status of a new card, which has no evidence to ship on. */
export function firstStatus(status: StoredSlice['status'] = 'open'): SlicePatch {
  if (status !== 'shipped') return { status, closedAt: closingTime(status) };
  throw new Refusal(
    'refused',
    'A new card has no evidence, so its `status` cannot be shipped. Create it open, record a verification, then ship it.',
  );
}

function requireShippable(actor: Actor, { ref, evidence }: StoredSlice): void {
  requirePersonIfReserved(actor, 'ship a card');
  if (evidence) return;
  throw new Refusal(
    'refused',
    `${ref} has no evidence, so its \`status\` cannot be shipped. Record a verification of what you saw, then ship it.`,
  );
}

function closingTime(status: StoredSlice['status']): string | null {
  return status === 'open' ? null : new Date().toISOString();
}
