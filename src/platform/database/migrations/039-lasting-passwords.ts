import { sqlMigration } from './sql-migration.js';

/** A workspace's own password outlasts the membership, since it keeps the general one out. */
export const lastingPasswords = sqlMigration(
  39,
  'lasting-passwords',
  `
ALTER TABLE passwords DROP CONSTRAINT passwords_workspace_id_user_id_fkey, ADD FOREIGN KEY (workspace_id) REFERENCES workspaces;
`,
);
