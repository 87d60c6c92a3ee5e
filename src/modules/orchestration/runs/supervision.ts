import { count, Refusal, type Context } from '../../../core/index.js';
import { choices, type Supervision } from '../../knowledge-base/index.js';
import { RunNodeEntity, type RunEntity } from './run.entity.js';

/** Returns the terms on which a run writes knowledge. */
export function supervise(context: Context, { id, flow, branch, workItem }: RunEntity): Supervision {
  const [{ nodeTypes }, maxNodes] = [flow.targets, flow.limits?.maxNodes];
  return {
    run: id,
    branch,
    workItem,
    details: { provenance: { run: id, flow: flow.id, by: context.actor.email, at: new Date().toISOString() } },
    async countNode({ key, kind, isPointer }) {
      if (!isPointer && nodeTypes.length > 0 && !nodeTypes.includes(kind)) {
        throw new Refusal(
          'refused',
          `The flow ${flow.id} does not write '${kind}'. Its types are: ${choices(nodeTypes)}.`,
        );
      }
      const written = context.db.table(RunNodeEntity);
      await written.insertMany([{ runId: id, key }], 'skip');
      if (maxNodes === undefined || (await written.countBy({ runId: id })) <= maxNodes) return;
      throw new Refusal(
        'refused',
        `A run of ${flow.id} may write ${count(maxNodes, 'node')} (max_nodes). Update those, or finish the run.`,
      );
    },
  };
}
