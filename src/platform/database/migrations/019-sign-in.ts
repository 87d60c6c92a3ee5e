import { sqlMigration } from './sql-migration.js';

export const signIn = sqlMigration(
  19,
  'sign-in',
  `
-- One salt for all of a person's passwords, so that a sign-in costs one hash however many they have.
ALTER TABLE users ADD COLUMN salt uuid NOT NULL DEFAULT gen_random_uuid();

-- A password opens the one workspace whose admin invited the person, or without a workspace all of theirs.
CREATE TABLE passwords (
  user_id uuid NOT NULL REFERENCES users,
  workspace_id uuid,
  hash text NOT NULL,
  UNIQUE NULLS NOT DISTINCT (user_id, workspace_id),
  FOREIGN KEY (workspace_id, user_id) REFERENCES members ON DELETE CASCADE
);

CREATE TABLE invitations (
  workspace_id uuid NOT NULL,
  user_id uuid NOT NULL,
  token_hash text NOT NULL UNIQUE,
  bound boolean NOT NULL,
  expires_at timestamptz NOT NULL,
  PRIMARY KEY (workspace_id, user_id),
  FOREIGN KEY (workspace_id, user_id) REFERENCES members ON DELETE CASCADE
);

-- A session is a full key that expires. A bound one also reaches the other workspaces that its password opened.
ALTER TABLE keys ADD COLUMN session_until timestamptz, ADD COLUMN also_reaches uuid[];

CREATE TABLE attempts (
  id text PRIMARY KEY,
  tries integer NOT NULL,
  resets_at timestamptz NOT NULL
);
`,
);
