import { sqlMigration } from './sql-migration.js';

export const waitingLinks = sqlMigration(
  46,
  'waiting-links',
  `
-- Links that say that a card waits become blockers, oldest first, unless that would close a cycle.
CREATE FUNCTION pg_temp.as_blocker(link jsonb) RETURNS jsonb LANGUAGE sql RETURN link || jsonb_build_object(
  'from_ref', link -> 'to_ref', 'to_ref', link -> 'from_ref', 'relation', 'blocks',
  'id', left(encode(sha256(convert_to(format('["%s","slice:%s","blocks","slice:%s"]',
    link ->> 'workspace_id', link ->> 'to_ref', link ->> 'from_ref'), 'UTF8')), 'hex'), 32)::uuid);

DO $$
DECLARE
  waiting CONSTANT text[] := '{depends-on, blocked-by, is-blocked-by}';
  link item_links;
BEGIN
  FOR link IN
    SELECT * FROM item_links WHERE from_kind = 'slice' AND to_kind = 'slice' AND relation = ANY(waiting) ORDER BY seq
  LOOP
    CONTINUE WHEN (SELECT count(*) FROM slices WHERE id IN (link.from_ref::integer, link.to_ref::integer)) < 2;
    CONTINUE WHEN EXISTS (
      WITH RECURSIVE reached (ref) AS (
        SELECT link.from_ref COLLATE "C"
        UNION SELECT to_ref FROM reached JOIN item_links ON from_ref = ref AND from_kind = 'slice' AND relation = 'blocks')
      SELECT FROM reached WHERE ref = link.to_ref);
    DELETE FROM item_links WHERE id = link.id;
    INSERT INTO item_links SELECT * FROM jsonb_populate_record(link, pg_temp.as_blocker(to_jsonb(link))) ON CONFLICT DO NOTHING;
  END LOOP;

  -- History follows, so that the changes which made or removed such links can still be undone.
  UPDATE change_entries
  SET row_key = jsonb_build_object('id', pg_temp.as_blocker(coalesce(before, after)) -> 'id'),
      before = pg_temp.as_blocker(before), after = pg_temp.as_blocker(after)
  WHERE table_name = 'item_links' AND coalesce(before, after) @> '{"from_kind": "slice", "to_kind": "slice"}'
    AND coalesce(before, after) ->> 'relation' = ANY(waiting)
    AND NOT EXISTS (SELECT FROM item_links WHERE id = (row_key ->> 'id')::uuid);
END $$;
DROP FUNCTION pg_temp.as_blocker;
`,
);
