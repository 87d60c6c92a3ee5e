import { sqlMigration } from './sql-migration.js';

export const quickPlans = sqlMigration(
  26,
  'quick-plans',
  `
-- To plan a search for a substring, PostgreSQL tries it on every sample that it keeps of the column. A hundred long
-- texts take longer than the search itself, and twenty still tell a common word from a rare one.
ALTER TABLE slices ALTER spec SET STATISTICS 20;

-- Every write calls this, and planning it each time was a third of its cost. One plan suits all, if it keeps to the key.
ALTER FUNCTION items_of_change SET plan_cache_mode = force_generic_plan SET enable_seqscan = off;
`,
);
