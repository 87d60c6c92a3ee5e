import { Injectable } from '@nestjs/common';
import type { Context } from '../../../core/index.js';
import { findBranch, requireOpen } from '../branches/branch-rows.js';
import { lockKnowledge } from '../lock.js';
import { MAIN, slug } from '../names.js';
import { Draft } from './draft.js';
import { View } from './view.js';

/** The way into main or a branch. */
@Injectable()
export class Views {
  /** A merged branch reads as main, which is where its changes now are. */
  async read(context: Context, branch = MAIN): Promise<View> {
    if (slug(branch) === MAIN) return new View(context, MAIN);
    const { id, status } = await findBranch(context, branch, 'branch');
    return new View(context, status === 'merged' ? MAIN : id);
  }

  async write(context: Context, branch = MAIN): Promise<Draft> {
    await lockKnowledge(context);
    if (slug(branch) === MAIN) return new Draft(context, MAIN);
    return new Draft(context, requireOpen(await findBranch(context, branch, 'branch')).id);
  }
}
