import { sqlMigration } from './sql-migration.js';

export const priority = sqlMigration(
  28,
  'priority',
  `
ALTER TABLE slices ADD COLUMN priority text NOT NULL DEFAULT 'normal' CHECK (priority IN ('urgent', 'high', 'normal', 'low'));

-- Both are partial, so that most writes keep up one of them or neither. The first serves claims, and the second lists.
CREATE INDEX slices_to_claim ON slices (workspace_id, lane, priority, rank, id) WHERE stage = 'executing';
CREATE INDEX slices_by_priority ON slices (workspace_id, priority, lane, rank, id) WHERE priority <> 'normal';
`,
);
