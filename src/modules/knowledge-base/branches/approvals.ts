import { Injectable } from '@nestjs/common';
import { actsInPerson, Extends, Extensions, Reaction, type Context, type EventDraft } from '../../../core/index.js';
import { WorkItemProvider } from '../work/work-provider.js';
import { approveBranchesOf } from './approvals.repository.js';

/** A person who finishes work approves its branches as they stand. That is kept under any settings, which may change later. */
@Injectable()
@Extends(Reaction)
export class Approvals implements Reaction {
  constructor(private readonly extensions: Extensions) {}

  async react(context: Context, events: readonly EventDraft[]): Promise<void> {
    if (!actsInPerson(context.actor)) return;
    for (const provider of this.extensions.all(WorkItemProvider)) {
      const finished = await provider.finishedBy(context, events);
      if (finished.length > 0) await approveBranchesOf(context, finished);
    }
  }
}
