import { sqlMigration } from './sql-migration.js';

export const importedKnowledge = sqlMigration(
  22,
  'imported-knowledge',
  `
-- What the last import said of a node, its links or a part of the catalog. It outlives the node, so that the next import
-- can tell what was deleted here from what is new.
CREATE TABLE kb_imports (
  workspace_id uuid NOT NULL REFERENCES workspaces,
  item text COLLATE "C" NOT NULL,
  imported jsonb NOT NULL,
  PRIMARY KEY (workspace_id, item)
);

CALL keep_history('kb_imports', '{workspace_id, item}');
`,
);
