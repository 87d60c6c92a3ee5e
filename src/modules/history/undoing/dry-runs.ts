import { createHash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { callerOf, type Context } from '../../../core/index.js';
import { Pruner } from '../../../platform/index.js';
import type { UndoInput } from '../history.dto.js';
import { DryRunEntity } from './dry-run.entity.js';
import { pruneDryRuns } from './undo.repository.js';

/** Holds an undo to its caller's last dry run, since assistants seldom send the `plan` back. */
@Injectable()
export class DryRuns {
  constructor(pruner: Pruner) {
    pruneDryRuns(pruner);
  }

  async remember(context: Context, input: UndoInput, plan: string): Promise<void> {
    const dryRun = { id: idOf(context, input), plan, at: new Date().toISOString() };
    await context.db.table(DryRunEntity).upsert(dryRun, ['id']);
  }

  /** Returns the plan that this undo follows. It is used up only if the undo commits. */
  async takePlan(context: Context, input: UndoInput): Promise<string | undefined> {
    const [table, where] = [context.db.table(DryRunEntity), { id: idOf(context, input) }];
    const dryRun = await table.findOneBy(where);
    if (dryRun) await table.delete(where);
    return input.plan ?? dryRun?.plan;
  }
}

function idOf({ actor }: Context, { id, run, key, since }: UndoInput): string {
  const named = [callerOf(actor), actor.workspace.id, id, run, key, since];
  return createHash('sha256').update(JSON.stringify(named)).digest('hex');
}
