import type { Context } from '../../../core/index.js';
import { READINESS, type Obstacle } from './readiness.dto.js';
import { readinessFor } from './readiness.repository.js';

const WHATEVER_THE_PROGRESS = READINESS.values.filter(
  (each): each is Obstacle => !['ready', 'wrong_stage', 'awaits_check'].includes(each),
);

/** Returns those of the cards that are ready for the actor. Unless `toBuild`, it does not matter how far their work is. */
export function findReadyAmong({ db, actor }: Context, ids: readonly number[], toBuild: boolean): Promise<number[]> {
  const readiness = readinessFor('$3', 'executing', toBuild ? undefined : WHATEVER_THE_PROGRESS);
  const sql = `SELECT id FROM slices WHERE workspace_id = $1 AND id = ANY($2) AND ${readiness} = 'ready'`;
  return db.values(Number, sql, [actor.workspace.id, ids, actor.userId]);
}
