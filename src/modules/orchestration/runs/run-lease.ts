import { Refusal, type Context } from '../../../core/index.js';
import { RunEntity } from './run.entity.js';
import { extendLease } from './runs.repository.js';

export const LAPSE_MESSAGE = 'Its lease ran out before it was finished.';

export function noSuchRun(id: string, argument: string): Refusal {
  return new Refusal('not_found', `\`${argument}\` ${id} is not a run. A brief gives you one.`);
}

/** Returns the run with its lease renewed. Refuses one that has ended or lapsed. */
export async function renewLease(context: Context, id: string, argument: string): Promise<RunEntity> {
  const renewed = await extendLease(context, id);
  if (renewed) return renewed;
  const ended = await context.db.table(RunEntity).findOneBy({ workspaceId: context.actor.workspace.id, id });
  if (!ended) throw noSuchRun(id, argument);
  const why = {
    running: LAPSE_MESSAGE,
    error: ended.message,
    ok: 'It was finished as ok.',
    failed: 'It was finished as failed.',
  }[ended.status];
  throw new Refusal('refused', `The run ${id} is closed. ${why} Stop this work, and take a new brief.`);
}
