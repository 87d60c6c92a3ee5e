import { sqlMigration } from './sql-migration.js';

export const oauth = sqlMigration(
  23,
  'oauth',
  `
-- A client that registered has a random id. One that has a metadata document is known by its address, and is a copy of it.
CREATE TABLE oauth_clients (
  id text PRIMARY KEY,
  name text NOT NULL,
  redirect_uris text[] NOT NULL,
  secret_hash text,
  saved_at timestamptz NOT NULL DEFAULT now()
);

-- What waits for a person's answer.
CREATE TABLE oauth_requests (
  id text PRIMARY KEY,
  client_id text NOT NULL REFERENCES oauth_clients ON DELETE CASCADE,
  issuer text NOT NULL,
  redirect_uri text NOT NULL,
  code_challenge text NOT NULL,
  state text,
  expires_at timestamptz NOT NULL
);

-- A connection is an assistant key whose secret nobody has. Its tokens stand in for that.
ALTER TABLE keys ADD COLUMN client_id text;

-- The id is the token's hash. A used one stays until it expires, so that a second use is noticed.
CREATE TABLE oauth_tokens (
  id text PRIMARY KEY,
  kind text NOT NULL CHECK (kind IN ('code', 'access', 'refresh')),
  key_id uuid NOT NULL REFERENCES keys,
  expires_at timestamptz NOT NULL,
  redirect_uri text,
  code_challenge text,
  is_used boolean NOT NULL DEFAULT false
);
CREATE INDEX oauth_tokens_by_key ON oauth_tokens (key_id);
`,
);
