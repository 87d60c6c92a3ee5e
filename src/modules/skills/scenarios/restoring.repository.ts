import type { Db } from '../../../core/index.js';
import { BOARDS_VIEW } from '../../boards/index.js';
import { ScenarioRunEntity } from './scenario-run.entity.js';

/** Restores the interviews whose map is there, and whose scenario is the catalog's or still exists. */
export async function restoreInterviews(db: Db, rows: ScenarioRunEntity[]): Promise<void> {
  if (rows.length === 0) return;
  const present = await db.values(
    String,
    `SELECT run.id FROM unnest($1::uuid[], $2::uuid[], $3::uuid[]) run (id, board_id, scenario_id)
     JOIN ${BOARDS_VIEW} b ON b.id = run.board_id
     WHERE scenario_id IS NULL OR EXISTS (SELECT FROM skills WHERE id = scenario_id FOR KEY SHARE)`,
    [rows.map(({ id }) => id), rows.map(({ boardId }) => boardId), rows.map(({ scenarioId }) => scenarioId)],
  );
  await db.table(ScenarioRunEntity).insertMany(
    rows.filter(({ id }) => present.includes(id)),
    'skip',
  );
}
