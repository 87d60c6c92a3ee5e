import { sqlMigration } from './sql-migration.js';

/** A small edit of a long value is kept as a patch, which turns the newer value back into the older. */
export const patches = sqlMigration(
  31,
  'patches',
  `
-- How many bytes the two have in common, at their start or at their end.
CREATE FUNCTION shared_bytes(a bytea, b bytea, at_end boolean) RETURNS integer LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
  shared integer := 0;
  unknown integer := least(length(a), length(b));
  step integer;
BEGIN
  WHILE unknown > 0 LOOP
    step := (unknown + 1) / 2;
    IF substr(a, 1 + CASE WHEN at_end THEN length(a) - shared - step ELSE shared END, step) =
       substr(b, 1 + CASE WHEN at_end THEN length(b) - shared - step ELSE shared END, step) THEN
      shared := shared + step;
      unknown := unknown - step;
    ELSE
      unknown := step - 1;
    END IF;
  END LOOP;
  RETURN shared;
END $$;

CREATE FUNCTION splits_character(utf8 bytea, place integer) RETURNS boolean LANGUAGE sql IMMUTABLE
  RETURN CASE WHEN place < length(utf8) THEN get_byte(utf8, place) & 192 = 128 ELSE false END;

-- Each hunk is [offset in the newer, bytes to take out there, text to put in]. What is left between the common start and
-- end is split at a passage that both have, so that edits far apart do not take in all that lies between them.
CREATE FUNCTION hunks_back(older bytea, newer bytea, start integer, splits integer) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
DECLARE
  head integer := shared_bytes(older, newer, false);
  tail integer;
  cut integer;
  near integer;
  hit integer;
BEGIN
  WHILE splits_character(older, head) LOOP head := head - 1; END LOOP;
  older := substr(older, head + 1);
  newer := substr(newer, head + 1);
  start := start + head;
  tail := shared_bytes(older, newer, true);
  WHILE splits_character(older, length(older) - tail) LOOP tail := tail - 1; END LOOP;
  older := substr(older, 1, length(older) - tail);
  newer := substr(newer, 1, length(newer) - tail);
  IF older = newer THEN RETURN '[]'; END IF;

  IF splits > 0 AND least(length(older), length(newer)) > 256 THEN
    FOREACH cut IN ARRAY ARRAY[length(older) / 2, length(older) / 4, length(older) / 4 * 3] LOOP
      WHILE splits_character(older, cut) LOOP cut := cut - 1; END LOOP;
      -- A text may repeat itself, so the passage is first looked for close to where it was.
      FOREACH near IN ARRAY ARRAY[greatest(0, cut - abs(length(older) - length(newer)) - 64), 0] LOOP
        hit := position(substr(older, cut + 1, 48) IN substr(newer, near + 1));
        CONTINUE WHEN hit = 0;
        hit := near + hit - 1;
        RETURN hunks_back(substr(older, 1, cut), substr(newer, 1, hit), start, splits - 1)
            || hunks_back(substr(older, cut + 1), substr(newer, hit + 1), start + hit, splits - 1);
      END LOOP;
    END LOOP;
  END IF;
  RETURN jsonb_build_array(jsonb_build_array(start, length(newer), convert_from(older, 'UTF8')));
END $$;

-- The size and the digest are those of the only text that the patch fits.
CREATE FUNCTION patch_back(older text, newer text) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
DECLARE
  bytes bytea := convert_to(newer, 'UTF8');
BEGIN
  RETURN jsonb_build_object('size', length(bytes), 'md5', md5(bytes), 'hunks', hunks_back(convert_to(older, 'UTF8'), bytes, 0, 8));
END $$;

-- It names each column that was long before an update. One that is still long has a patch of its JSON, and only an
-- ellipsis in "before" and "after". One that became short has null, and its whole value in "before".
ALTER TABLE change_entries ADD COLUMN patches jsonb;
ALTER TABLE change_entries ALTER patches SET STATISTICS 0;
CREATE INDEX change_entries_of_patches ON change_entries (jsonb_hash(row_key), seq) WHERE patches IS NOT NULL;

-- Keys of one or two columns are picked without a subquery, so that this is inlined.
CREATE OR REPLACE FUNCTION pick_columns(data jsonb, names text[]) RETURNS jsonb LANGUAGE sql STABLE
  RETURN CASE cardinality(names)
    WHEN 1 THEN jsonb_build_object(names[1], data -> names[1])
    WHEN 2 THEN jsonb_build_object(names[1], data -> names[1], names[2], data -> names[2])
    ELSE pick_any_columns(data, names) END;

CREATE OR REPLACE FUNCTION record_entries() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  change uuid := nullif(current_setting('throughline.change', true), '');
  key_columns text[] := TG_ARGV[0];
  hidden text[] := TG_ARGV[1];
  long CONSTANT integer := 2000;
BEGIN
  IF change IS NULL THEN
    RETURN NULL;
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

-- Long replies about one thing are a series. Its newest is whole, and each other is a patch of the one that followed it.
ALTER TABLE idempotent_replies ADD COLUMN series text, ADD COLUMN patch jsonb, ADD COLUMN followed_by text;
CREATE INDEX idempotent_replies_by_series ON idempotent_replies (caller_id, series) WHERE series IS NOT NULL;
`,
);
