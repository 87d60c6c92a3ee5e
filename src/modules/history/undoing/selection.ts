import { count, Refusal, type Context } from '../../../core/index.js';
import type { UndoInput } from '../history.dto.js';
import { findChanges, getChangeRow, type ChangeRow } from '../reading/changes.repository.js';
import type { Scopes } from '../scopes.js';

const MAX_CHANGES = 10_000;

/** The changes that an undo names, among those that the actor may see, newest first. */
export async function selectChanges(context: Context, input: UndoInput, scopes: Scopes): Promise<ChangeRow[]> {
  requireOneTarget(input);
  const { id, run, key, since } = input;
  const found = id
    ? [await getChangeRow(context, id, scopes)]
    : await findChanges(context, { scopes, run, key, since, limit: MAX_CHANGES + 1 });
  if (found.length === 0) {
    const target = run ? `\`run\` ${run}` : `\`key\` ${key}, from \`since\` on,`;
    throw new Refusal('not_found', `${target} made no change that you can see. List the changes to check.`);
  }
  if (found.length > MAX_CHANGES) {
    const most = count(MAX_CHANGES, 'change');
    throw new Refusal('too_large', `One undo takes ${most} at most. Send a later \`since\`.`);
  }
  const selected = new Map<string, ChangeRow>();
  // A change that was undone comes back on the way if its undo is among those undone, and must then go again.
  for (const change of found) if (!change.undoneBy || selected.has(change.undoneBy)) selected.set(change.id, change);
  if (selected.size > 0) return [...selected.values()];
  throw new Refusal('refused', 'That is already undone. To bring it back, send the `id` of the change that undid it.');
}

function requireOneTarget({ id, run, key, since }: UndoInput): void {
  if ([id, run, key].filter(Boolean).length !== 1) {
    throw new Refusal('invalid', 'Send exactly one of `id`, `run`, or `key` with `since`.');
  }
  if (key && !since) throw new Refusal('invalid', '`key` needs `since`: the time from which to undo its work.');
  if (id && since) throw new Refusal('invalid', '`since` does not go with `id`. Leave it out.');
}
