import { sqlMigration } from './sql-migration.js';

export const refreshGrace = sqlMigration(
  24,
  'refresh-grace',
  `
-- From this moment on, using the code or refresh token counts as a second use.
ALTER TABLE oauth_tokens ADD COLUMN retires_at timestamptz;
UPDATE oauth_tokens SET retires_at = now() WHERE is_used;
ALTER TABLE oauth_tokens DROP COLUMN is_used;
`,
);
