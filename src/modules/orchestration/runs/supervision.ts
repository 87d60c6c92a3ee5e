import { count, Refusal, type Context } from '../../../core/index.js';
import { choices, type Supervision } from '../../knowledge-base/index.js';
import type { RunRow } from './run-rows.js';

/** The terms on which a run writes knowledge. */
export function supervise(context: Context, { id, flow, branch, workItem }: RunRow): Supervision {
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
      await context.db.rows('INSERT INTO run_nodes (run_id, key) VALUES ($1, $2) ON CONFLICT DO NOTHING', [id, key]);
      const { nodes } = await context.db.one<{ nodes: number }>(
        'SELECT count(*) AS nodes FROM run_nodes WHERE run_id = $1',
        [id],
      );
      if (maxNodes === undefined || nodes <= maxNodes) return;
      throw new Refusal(
        'refused',
        `A run of ${flow.id} may write ${count(maxNodes, 'node')} (max_nodes). Update those, or finish the run.`,
      );
    },
  };
}
