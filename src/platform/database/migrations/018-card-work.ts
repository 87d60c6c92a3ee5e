import { sqlMigration } from './sql-migration.js';

export const cardWork = sqlMigration(
  18,
  'card-work',
  `
-- Set while an instance's merge waits for a card: the actor who brought it there, in whose name it will merge.
ALTER TABLE instances ADD COLUMN merges_as jsonb;
CREATE INDEX instances_awaiting_work ON instances (workspace_id, seq) WHERE merges_as IS NOT NULL;
`,
);
