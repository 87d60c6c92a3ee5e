import { sqlMigration } from './sql-migration.js';

export const quickRowKeys = sqlMigration(
  25,
  'quick-row-keys',
  `
CREATE FUNCTION pick_any_columns(data jsonb, names text[]) RETURNS jsonb LANGUAGE sql IMMUTABLE
  RETURN (SELECT jsonb_object_agg(name, data -> name) FROM unnest(names) AS name);

-- Most rows are keyed by their id. Without a subquery of its own this is inlined, which halves the cost of recording them.
CREATE OR REPLACE FUNCTION pick_columns(data jsonb, names text[]) RETURNS jsonb LANGUAGE sql STABLE
  RETURN CASE WHEN names = '{id}' THEN jsonb_build_object('id', data -> 'id') ELSE pick_any_columns(data, names) END;

-- No plan depends on how whole rows are distributed, and sorting them was most of what analyzing this table took.
ALTER TABLE change_entries ALTER before SET STATISTICS 0, ALTER after SET STATISTICS 0;
`,
);
