import { IsNull, Not } from 'typeorm';
import type { OpenBoard } from '../../boards/index.js';
import { ScenarioRunEntity } from './scenario-run.entity.js';
import type { PreviousScenarioRun } from './scenarios.dto.js';

export function latestRun({ context, id }: OpenBoard): Promise<ScenarioRunEntity | null> {
  return context.db.table(ScenarioRunEntity).findOne({ where: { boardId: id }, order: { seq: 'DESC' } });
}

export function activeRun({ context, id }: OpenBoard): Promise<ScenarioRunEntity | null> {
  return context.db.table(ScenarioRunEntity).findOneBy({ boardId: id, finishedAt: IsNull() });
}

/** A person's scenario is the same one after a change of slug, and never the catalog's of that slug. */
export async function previousRun(
  { context, id }: OpenBoard,
  { scenarioId, slug }: ScenarioRunEntity,
): Promise<PreviousScenarioRun | undefined> {
  const sameScenario = scenarioId ? { scenarioId } : { scenarioId: IsNull(), slug };
  const where = { boardId: id, finishedAt: Not(IsNull()), ...sameScenario };
  const run = await context.db.table(ScenarioRunEntity).findOne({ where, order: { seq: 'DESC' } });
  return run ? { collected: run.collected, finishedAt: run.finishedAt! } : undefined;
}
