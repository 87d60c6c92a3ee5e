import type { Db } from '../../../core/index.js';

type Marks = Record<string, string | null>;

/**
 * Marks the changes (newest first) as undone. An undo keeps the marks that it overwrote, so that undoing it puts them
 * back: what it had undone then stands again, to any depth.
 */
export async function markUndone(db: Db, ids: readonly string[], undoId: string): Promise<void> {
  const undos = await db.rows<{ id: string; overwritten: Marks }>('SELECT * FROM undos WHERE id = ANY($1)', [ids]);
  const overwrittenBy = new Map(undos.map(({ id, overwritten }) => [id, overwritten]));
  const marks: Marks = {};
  for (const id of ids) Object.assign(marks, overwrittenBy.get(id), { [id]: undoId });
  await db.rows(
    `WITH marks AS (SELECT key::uuid AS id, value::uuid AS undone_by FROM jsonb_each_text($2)),
     kept AS (INSERT INTO undos SELECT $1, jsonb_object_agg(id, c.undone_by) FROM changes c JOIN marks USING (id))
     UPDATE changes c SET undone_by = marks.undone_by FROM marks WHERE c.id = marks.id`,
    [undoId, JSON.stringify(marks)],
  );
}
