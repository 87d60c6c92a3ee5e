import { Injectable } from '@nestjs/common';
import { ExtensionPoint, Extensions, quote, Refusal, type Context } from '../../../core/index.js';
import { lockKnowledge } from '../lock.js';
import { slug } from '../names.js';
import type { Details } from './node.entity.js';
import type { View } from './view.js';
import { Views } from './views.js';

/** What a flow's run asks of the writes that are made under it. */
export interface Supervision {
  run: string;
  branch: string;
  /** These are stored on each node and link. */
  details: Details;
  /** The work item that each node is linked `about`. */
  workItem: string | null;
  /** Counts a node as the run's, or refuses one that is outside its types or past its limit. */
  countNode(node: { key: string; kind: string; isPointer: boolean }): Promise<void>;
}

/** Checks that a run is live, and renews it. Runs belong to a module above this one. */
export interface RunSupervisor {
  supervise(context: Context, run: string): Promise<Supervision>;
}

export const RunSupervisor = new ExtensionPoint<RunSupervisor>('RunSupervisor');

export interface WriteScope {
  view: View;
  supervision?: Supervision;
}

/** Works out where a write goes, and which run's limits apply to it. */
@Injectable()
export class WriteScopes {
  constructor(
    private readonly views: Views,
    private readonly extensions: Extensions,
  ) {}

  async open(context: Context, { branch, run }: { branch?: string; run?: string }): Promise<WriteScope> {
    if (run === undefined) return { view: await this.views.write(context, branch) };
    await lockKnowledge(context);
    const supervision = await this.extensions.only(RunSupervisor).supervise(context, run);
    context.partOf(supervision.run);
    if (branch !== undefined && slug(branch) !== supervision.branch) {
      throw new Refusal(
        'refused',
        `This run writes to ${supervision.branch}, not to ${quote(branch)}. Leave \`branch\` out.`,
      );
    }
    return { view: await this.views.write(context, supervision.branch), supervision };
  }
}
