import { prepared, type Context } from '../../../core/index.js';
import { authorJson } from '../../history/index.js';
import { SliceHandover } from './handover.dto.js';

const AUTHOR = authorJson({ workspaceId: '$1', userId: 'note.author_id', keyId: 'h.key_id' });

/** The ids must have been read from the actor's workspace. */
export function findLatestHandovers({ db, actor }: Context, sliceIds: readonly number[]): Promise<SliceHandover[]> {
  return db.rows(
    SliceHandover,
    prepared(`SELECT h.slice_id, h.note_id, h.kind, note.body, ${AUTHOR} AS author, note.at
     FROM unnest($2::integer[]) wanted,
       LATERAL (SELECT * FROM slice_handovers WHERE slice_id = wanted ORDER BY note_id DESC LIMIT 1) h,
       LATERAL (SELECT body, author_id, at FROM slice_activity WHERE id = h.note_id OFFSET 0) note`),
    [actor.workspace.id, sliceIds],
  );
}
