import { sqlMigration } from './sql-migration.js';

export const withdrawnDecisions = sqlMigration(
  32,
  'withdrawn-decisions',
  `
ALTER TABLE slice_activity DROP CONSTRAINT slice_activity_kind_check,
  ADD CONSTRAINT slice_activity_kind_check CHECK (kind IN ('change', 'note', 'decision', 'withdrawn'));
`,
);
