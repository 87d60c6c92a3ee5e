import { sqlMigration } from './sql-migration.js';

export const keptReplies = sqlMigration(
  30,
  'kept-replies',
  `
CREATE TABLE kept_replies (
  id text PRIMARY KEY,
  key_id uuid NOT NULL,
  parts text[] NOT NULL,
  bytes integer NOT NULL,
  kept_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX kept_replies_by_key ON kept_replies (key_id);
`,
);
