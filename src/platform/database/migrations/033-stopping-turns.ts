import { sqlMigration } from './sql-migration.js';

export const stoppingTurns = sqlMigration(
  33,
  'stopping-turns',
  `
ALTER TABLE turns ADD COLUMN stopping boolean NOT NULL DEFAULT false;
`,
);
