import type { OpenBoard } from '../../boards/index.js';
import type { Guide, ScenarioPlan } from '../guides.js';
import type { Answers, PreviousScenarioRun } from './scenarios.dto.js';

/** `id` is null for a scenario of the catalog. */
export type Startable = Guide & ScenarioPlan & { id: string | null; summary?: string };

export interface RunRow {
  id: string;
  scenarioId: string | null;
  slug: string;
  title: string;
  protocol: string;
  checklist: string[];
  uses: string[];
  collected: Answers;
  step: number;
  finishedAt: string | null;
}

export function latestRun({ context, id }: OpenBoard): Promise<RunRow | undefined> {
  return context.db.first('SELECT * FROM scenario_runs WHERE board_id = $1 ORDER BY seq DESC LIMIT 1', [id]);
}

export function activeRun({ context, id }: OpenBoard): Promise<RunRow | undefined> {
  return context.db.first('SELECT * FROM scenario_runs WHERE board_id = $1 AND finished_at IS NULL', [id]);
}

/** A person's scenario is the same one after a change of slug, and never the catalog's of that slug. */
export function previousRun({ context, id }: OpenBoard, run: RunRow): Promise<PreviousScenarioRun | undefined> {
  return context.db.first(
    `SELECT collected, finished_at FROM scenario_runs
     WHERE board_id = $1 AND finished_at IS NOT NULL AND coalesce(scenario_id::text, slug) = $2 ORDER BY seq DESC LIMIT 1`,
    [id, run.scenarioId ?? run.slug],
  );
}

export function insertRun({ context, id }: OpenBoard, scenario: Startable): Promise<RunRow> {
  return context.db.one(
    `INSERT INTO scenario_runs (board_id, scenario_id, slug, title, protocol, checklist, uses)
     VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING *`,
    [id, scenario.id, scenario.slug, scenario.title, scenario.body, scenario.collect, scenario.uses ?? []],
  );
}

export function saveRun({ context }: OpenBoard, run: RunRow, { finish }: { finish: boolean }): Promise<RunRow> {
  return context.db.one(
    'UPDATE scenario_runs SET collected = $2, step = $3, finished_at = CASE WHEN $4 THEN now() END WHERE id = $1 RETURNING *',
    [run.id, JSON.stringify(run.collected), run.step, finish],
  );
}

export async function deleteRun({ context }: OpenBoard, run: RunRow): Promise<void> {
  await context.db.rows('DELETE FROM scenario_runs WHERE id = $1', [run.id]);
}
