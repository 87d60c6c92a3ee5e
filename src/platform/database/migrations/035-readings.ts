import { sqlMigration } from './sql-migration.js';

export const readings = sqlMigration(
  35,
  'readings',
  `
-- It has no foreign keys, which every read would pay for. Rows lapse by their age.
CREATE TABLE readings (
  caller text COLLATE "C" NOT NULL,
  workspace_id uuid NOT NULL,
  item text COLLATE "C" NOT NULL,
  seen jsonb NOT NULL,
  read_at timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (caller, workspace_id, item)
);
CREATE INDEX readings_by_age ON readings (read_at);
`,
);
