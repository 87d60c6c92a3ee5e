import { sqlMigration } from './sql-migration.js';

export const lastVersions = sqlMigration(
  36,
  'last-versions',
  `
-- The version that a row of kb_nodes had when it was last dropped, from which a node of the same key counts on.
CREATE TABLE kb_last_versions (
  workspace_id uuid NOT NULL REFERENCES workspaces,
  key text COLLATE "C" NOT NULL,
  branch text NOT NULL,
  version integer NOT NULL,
  PRIMARY KEY (workspace_id, key, branch)
);
`,
);
