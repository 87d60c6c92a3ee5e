import { sqlMigration } from './sql-migration.js';

export const uploads = sqlMigration(
  20,
  'uploads',
  `
-- In the database, so that any server can take the next part, and a preview and its import read the same bytes.
CREATE TABLE uploads (
  id uuid PRIMARY KEY,
  workspace_id uuid NOT NULL REFERENCES workspaces,
  user_id uuid NOT NULL REFERENCES users,
  name text NOT NULL,
  is_folder boolean NOT NULL,
  size integer NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE upload_parts (
  upload_id uuid NOT NULL REFERENCES uploads ON DELETE CASCADE,
  path text COLLATE "C" NOT NULL,
  start integer NOT NULL,
  bytes bytea NOT NULL,
  PRIMARY KEY (upload_id, path, start)
);
-- They are kept for minutes, so compressing them is wasted time.
ALTER TABLE upload_parts ALTER bytes SET STORAGE EXTERNAL;
`,
);
