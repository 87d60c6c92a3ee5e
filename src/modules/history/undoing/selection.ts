import { createHash } from 'node:crypto';
import { count, Refusal, type Context } from '../../../core/index.js';
import type { UndoInput } from '../history.dto.js';
import { findChanges, getChangeRow, type ChangeRow } from '../reading/changes.repository.js';
import type { Scopes } from '../scopes.js';

const MAX_CHANGES = 10_000;

/** The changes that an undo names, among those that the actor may see, newest first. */
export async function selectChanges(context: Context, input: UndoInput, scopes: Scopes): Promise<ChangeRow[]> {
  requireOneTarget(input);
  const { id, run, key, since } = input;
  const beforeSeq = endOfPlan(input);
  const found = id
    ? [await getChangeRow(context, id, scopes)]
    : await findChanges(context, { scopes, run, key, since, beforeSeq, limit: MAX_CHANGES + 1 });
  if (found.length === 0) {
    const target = run ? `\`run\` ${run}` : `\`key\` ${key}, from \`since\` on,`;
    throw new Refusal('not_found', `${target} made no change that you can see. List the changes to check.`);
  }
  if (found.length > MAX_CHANGES) {
    const most = count(MAX_CHANGES, 'change');
    throw new Refusal('too_large', `One undo takes ${most} at most. Send a later \`since\`.`);
  }
  const selected = stillToUndo(found);
  if (selected.length > 0) return selected;
  throw new Refusal('refused', 'That is already undone. To bring it back, send the `id` of the change that undid it.');
}

/** A change that was undone comes back on the way if its undo is among those undone, and must then go again. */
export function stillToUndo(newestFirst: readonly ChangeRow[]): ChangeRow[] {
  const selected = new Map<string, ChangeRow>();
  for (const change of newestFirst) {
    if (!change.undoneBy || selected.has(change.undoneBy)) selected.set(change.id, change);
  }
  return [...selected.values()];
}

/** A dry run's plan says how far it looked, and which changes it would undo. */
export function planOf(selected: readonly ChangeRow[], undone: readonly string[]): string {
  return `${selected[0]!.seq}.${digestOf(undone)}`;
}

export function requireAsPlanned({ plan }: UndoInput, undone: readonly string[]): void {
  if (!plan || plan.endsWith(digestOf(undone))) return;
  throw new Refusal(
    'conflict',
    'Nothing was undone, because that would no longer undo the changes that the dry run showed. Make a new dry run.',
  );
}

function digestOf(ids: readonly string[]): string {
  return createHash('sha256').update(ids.join()).digest('hex').slice(0, 16);
}

/** Changes that were made after a dry run are no part of its plan. */
function endOfPlan({ plan }: UndoInput): number | undefined {
  if (plan === undefined) return undefined;
  const [, seq] = /^(\d{1,15})\.[\da-f]{16}$/.exec(plan) ?? [];
  if (seq) return Number(seq) + 1;
  throw new Refusal('invalid', '`plan` is not one that a dry run gave. Send it as it came, or leave it out.');
}

function requireOneTarget({ id, run, key, since }: UndoInput): void {
  if ([id, run, key].filter(Boolean).length !== 1) {
    throw new Refusal('invalid', 'Send exactly one of `id`, `run`, or `key` with `since`.');
  }
  if (key && !since) throw new Refusal('invalid', '`key` needs `since`: the time from which to undo its work.');
  if (id && since) throw new Refusal('invalid', '`since` does not go with `id`. Leave it out.');
}
