import { prepared, type Context } from '../../../core/index.js';
import { SUMMARY } from '../cards/selections.repository.js';
import { SliceSummary } from '../cards/slices.dto.js';
import { PARTS_SHOWN } from './parts.dto.js';

/** Returns the first parts of each card, in the order of lists. */
export function findParts({ db, actor }: Context, parentIds: readonly number[]): Promise<SliceSummary[]> {
  return db.rows(
    SliceSummary,
    prepared(`SELECT ${SUMMARY.columns} FROM slices WHERE workspace_id = $1 AND id = ANY(ARRAY(
       SELECT part.id FROM unnest($2::integer[]) wanted, LATERAL (
         SELECT id FROM slices WHERE parent_id = wanted ORDER BY lane, rank, id LIMIT ${PARTS_SHOWN}) part))
     ORDER BY lane, rank, id`),
    [actor.workspace.id, parentIds],
  );
}
