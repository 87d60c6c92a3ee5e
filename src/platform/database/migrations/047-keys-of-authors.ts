import { sqlMigration } from './sql-migration.js';

export const keysOfAuthors = sqlMigration(
  47,
  'keys-of-authors',
  `
-- Neither is a foreign key, as in changes: a check of it would lock the key's row in every write.
ALTER TABLE events ADD key_id uuid;
ALTER TABLE slice_activity ADD key_id uuid;

-- The first change that added an entry wrote it. A later one was an undo that brought it back.
UPDATE slice_activity a SET key_id = added.key_id FROM (
  SELECT DISTINCT ON (1) (e.row_key ->> 'id')::integer AS id, c.key_id, c.user_id
  FROM change_entries e JOIN changes c ON c.id = e.change_id
  WHERE e.table_name = 'slice_activity' AND e.before IS NULL ORDER BY 1, c.seq
) added WHERE added.id = a.id AND added.user_id = a.author_id;
`,
);
