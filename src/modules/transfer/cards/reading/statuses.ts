import type { Status } from '../file-card.js';

const WORDS: Record<Status, string> = {
  open: `open, opened, reopened, new, to do, backlog, triage, planned, ready, not started, started, doing, active, in progress, wip,
    in review, review, testing, blocked, on hold, waiting, pending, deferred, selected for development, not done, incomplete`,
  shipped: `shipped, done, closed, complete, completed, finished, resolved, fixed, released, delivered, deployed, merged,
    erledigt, fertig, terminé, hecho, finalizada, concluído`,
  dropped: `dropped, canceled, cancelled, won't do, won't fix, will not do, not planned, duplicate, rejected, declined, abandoned,
    invalid, obsolete, discarded, cannot reproduce, not a bug, not a problem`,
};

const STATUSES = new Map(
  Object.entries(WORDS).flatMap(([status, words]) => words.split(',').map((word) => [squash(word), status as Status])),
);

/** Only its letters and digits, in lower case: "Issue key", "issue_key" and "IssueKey" are one name. */
export function squash(text: string): string {
  return text
    .normalize('NFC')
    .toLowerCase()
    .replaceAll(/[^\p{L}\p{N}]/gu, '');
}

export function statusNamed(word = ''): Status | undefined {
  return STATUSES.get(squash(word));
}

/** Whether the word says more than the card's own status will, as "In Review" does. */
export function saysMore(word: string): boolean {
  return !['', 'open', 'shipped', 'dropped', 'done', 'closed'].includes(squash(word));
}
