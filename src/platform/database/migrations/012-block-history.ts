import { sqlMigration } from './sql-migration.js';

export const blockHistory = sqlMigration(
  12,
  'block-history',
  `
-- Partial, so that writes to other tables do not pay for it.
CREATE INDEX change_entries_by_block ON change_entries ((row_key ->> 'id')) WHERE table_name = 'blocks';
`,
);
