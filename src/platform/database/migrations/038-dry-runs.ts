import { sqlMigration } from './sql-migration.js';

export const dryRuns = sqlMigration(
  38,
  'dry-runs',
  `
CREATE TABLE undo_dry_runs (
  id text PRIMARY KEY,
  plan text NOT NULL,
  at timestamptz NOT NULL
);
`,
);
