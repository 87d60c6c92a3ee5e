import { sqlMigration } from './sql-migration.js';

export const peopleDecide = sqlMigration(
  42,
  'people-decide',
  `
CREATE TABLE kb_approvals (
  workspace_id uuid NOT NULL,
  branch text NOT NULL,
  fingerprint text NOT NULL,
  PRIMARY KEY (workspace_id, branch),
  FOREIGN KEY (workspace_id, branch) REFERENCES kb_branches ON DELETE CASCADE
);

-- An approval does not outlast a merge, an abandonment or a new work item, even where that is undone.
CREATE FUNCTION end_approval() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  DELETE FROM kb_approvals WHERE workspace_id = OLD.workspace_id AND branch = OLD.id;
  RETURN NULL;
END $$;
CREATE TRIGGER end_approval AFTER UPDATE ON kb_branches FOR EACH ROW
  WHEN (OLD.status <> NEW.status OR OLD.work_item IS DISTINCT FROM NEW.work_item) EXECUTE FUNCTION end_approval();

ALTER TABLE flows ADD version integer NOT NULL DEFAULT 1, ADD updated_at timestamptz NOT NULL DEFAULT now();
ALTER TABLE orchestrations ADD version integer NOT NULL DEFAULT 1, ADD updated_at timestamptz NOT NULL DEFAULT now();
CREATE TABLE deleted_definitions (
  workspace_id uuid NOT NULL REFERENCES workspaces,
  item text NOT NULL,
  version integer NOT NULL,
  PRIMARY KEY (workspace_id, item)
);
`,
);
