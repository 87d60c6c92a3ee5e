import { Injectable } from '@nestjs/common';
import { reasonToRefuse, type Context } from '../../core/index.js';
import { BranchesService, READ_KNOWLEDGE } from '../knowledge-base/index.js';

/** Says where the knowledge that a card changes is to be written. */
@Injectable()
export class CardBranch {
  constructor(private readonly branches: BranchesService) {}

  /** Returns nothing for a key that does not reach knowledge. */
  async of(context: Context, ref: string): Promise<{ branch?: string; advice?: string }> {
    if (reasonToRefuse(context.actor, READ_KNOWLEDGE, false)) return {};
    const workItem = `cards/slice/${ref}`;
    const branch = await this.branches.openFor(context, workItem);
    const advice = branch
      ? `Write knowledge in the branch ${branch}, not on main. It can merge once the card has shipped.`
      : `To change knowledge, open a branch with work_item ${workItem} and write there.`;
    return { branch, advice };
  }
}
