import { Injectable } from '@nestjs/common';
import type { Context } from '../../../core/index.js';
import { findBranch, lockOpenBranch } from '../branches/branch-status.js';
import { lockKnowledge } from '../lock.js';
import { MAIN, slug } from '../names.js';
import { View } from './view.js';

/** Opens main or a branch, by the name that a caller gave. */
@Injectable()
export class Views {
  /** A merged branch reads as main, which is where its changes now are. */
  async read(context: Context, branch = MAIN): Promise<View> {
    if (slug(branch) === MAIN) return new View(context, MAIN);
    const { id, status } = await findBranch(context, branch, 'branch');
    return new View(context, status === 'merged' ? MAIN : id);
  }

  /** Takes the knowledge lock, and refuses a branch that is closed. */
  async write(context: Context, branch = MAIN): Promise<View> {
    if (slug(branch) !== MAIN) return new View(context, (await lockOpenBranch(context, branch, 'branch')).id);
    await lockKnowledge(context);
    return new View(context, MAIN);
  }
}
