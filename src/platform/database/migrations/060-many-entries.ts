import { sqlMigration } from './sql-migration.js';

/**
 * Taking the hidden columns out of a row's JSON builds all of it again. A statement that never selects them must be
 * planned each time, which pays off from about fifty rows.
 */
export const manyEntries = sqlMigration(
  60,
  'many-entries',
  `
CREATE OR REPLACE FUNCTION record_entries() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  change uuid := nullif(current_setting('throughline.change', true), '');
  key_columns text[] := TG_ARGV[0];
  hidden text[] := TG_ARGV[1];
  long CONSTANT integer := 2000;
  many CONSTANT integer := 50;
  are_many boolean := false;
BEGIN
  IF change IS NULL THEN
    RETURN NULL;
  ELSIF hidden <> '{}' AND TG_OP = 'INSERT' THEN
    are_many := EXISTS (SELECT FROM new_rows OFFSET many);
  ELSIF hidden <> '{}' AND TG_OP = 'DELETE' THEN
    are_many := EXISTS (SELECT FROM old_rows OFFSET many);
  END IF;

  IF are_many THEN
    EXECUTE format(
      'INSERT INTO change_entries (change_id, table_name, row_key, %I) SELECT $1, $2, pick_columns(data, $3), data
       FROM (SELECT to_jsonb(r) AS data FROM (SELECT %s FROM %I) r OFFSET 0) written',
      CASE TG_OP WHEN 'INSERT' THEN 'after' ELSE 'before' END,
      (SELECT string_agg(quote_ident(attname), ', ') FROM pg_attribute
       WHERE attrelid = TG_RELID AND attnum > 0 AND NOT attisdropped AND attname <> ALL(hidden)),
      CASE TG_OP WHEN 'INSERT' THEN 'new_rows' ELSE 'old_rows' END)
    USING change, TG_TABLE_NAME, key_columns;
  ELSIF TG_OP = 'INSERT' THEN
    INSERT INTO change_entries (change_id, table_name, row_key, after)
    SELECT change, TG_TABLE_NAME, pick_columns(data, key_columns), CASE WHEN hidden = '{}' THEN data ELSE data - hidden END
    FROM (SELECT to_jsonb(r) AS data FROM new_rows r OFFSET 0) added;
  ELSIF TG_OP = 'DELETE' THEN
    INSERT INTO change_entries (change_id, table_name, row_key, before)
    SELECT change, TG_TABLE_NAME, pick_columns(data, key_columns), CASE WHEN hidden = '{}' THEN data ELSE data - hidden END
    FROM (SELECT to_jsonb(r) AS data FROM old_rows r OFFSET 0) removed;
  ELSE
    -- Grouped, not joined: this plan is cached, and a join planned for one row is quadratic for thousands.
    INSERT INTO change_entries (change_id, table_name, row_key, before, after, patches)
    SELECT change, TG_TABLE_NAME, row_key, difference.before, difference.after, difference.patches
    FROM (
      SELECT pick_columns(data, key_columns) AS row_key, array_agg(data ORDER BY side) AS sides
      FROM (SELECT 1 AS side, to_jsonb(r) AS data FROM old_rows r UNION ALL SELECT 2, to_jsonb(r) FROM new_rows r) both_sides
      GROUP BY 1
    ) pair,
    LATERAL (
      SELECT jsonb_object_agg(key, CASE WHEN shorter > long THEN '"…"' ELSE older END) AS before,
             jsonb_object_agg(key, CASE WHEN shorter > long THEN '"…"' ELSE newer END) AS after,
             jsonb_object_agg(key, CASE WHEN shorter > long THEN patch_back(older_text, newer_text) END)
               FILTER (WHERE octet_length(older_text) > long) AS patches
      FROM (
        SELECT key, value AS older, sides[2] -> key AS newer, value::text AS older_text, (sides[2] -> key)::text AS newer_text
        FROM jsonb_each(sides[1] - hidden - ARRAY['version', 'updated_at'])
        WHERE value IS DISTINCT FROM sides[2] -> key OFFSET 0
      ) edited, LATERAL (SELECT least(octet_length(older_text), octet_length(newer_text)) AS shorter) sizes
    ) difference
    WHERE difference.before IS NOT NULL;
  END IF;
  RETURN NULL;
END $$;
`,
);
