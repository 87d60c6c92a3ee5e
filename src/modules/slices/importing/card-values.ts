// What a card holds once it has taken some of a file's fields.
import type { CardValues } from './import-rows.js';
import { importedEvidence, isImportedEvidence, type FieldName } from './merging.js';
import type { IncomingCard } from './portable-card.js';

export const EMPTY_CARD: CardValues = {
  title: '',
  spec: '',
  constraints: '',
  doneWhen: '',
  evidence: '',
  evidenceOutdated: false,
  verifiedAt: null,
  status: 'open',
  closedAt: null,
  tags: [],
  assigneeId: null,
  area: null,
  areaId: null,
  rank: '',
};

/** Keeps the evidence gate: a shipped card has evidence, if only that `source` had it as finished. */
export function withTaken(current: CardValues, card: IncomingCard, taken: FieldName[], source: string): CardValues {
  const now = new Date().toISOString();
  const names = taken.map((name) => (name === 'assignee' ? 'assigneeId' : name));
  const next: CardValues = { ...current, ...Object.fromEntries(names.map((name) => [name, card[name]])) };
  if (next.status !== current.status) {
    next.closedAt = next.status === 'open' ? null : (card.closedAt ?? card.updatedAt ?? now);
    if (current.status === 'shipped' && isImportedEvidence(next.evidence)) next.evidence = '';
  }
  if (next.status === 'shipped' && !next.evidence) {
    next.evidence = current.evidence || card.evidence || importedEvidence(source, card);
  }
  if (next.evidence !== current.evidence) {
    next.verifiedAt = next.evidence ? (card.verifiedAt ?? next.closedAt ?? now) : null;
    next.evidenceOutdated = next.evidence !== '' && card.evidenceOutdated === true;
  } else if (next.evidence && next.doneWhen !== current.doneWhen) next.evidenceOutdated = true;
  return next;
}
