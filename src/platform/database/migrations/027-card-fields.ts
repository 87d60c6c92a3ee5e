import { sqlMigration } from './sql-migration.js';

/** Takes the lists of a card's fields out of the schema, so that a new field needs only its own column. */
export const cardFields = sqlMigration(
  27,
  'card-fields',
  `
-- Moves whichever of the old columns a row, or a part of one, has into "fingerprints", under the names of their fields.
CREATE FUNCTION with_fingerprints(data jsonb) RETURNS jsonb LANGUAGE sql IMMUTABLE STRICT RETURN (
  SELECT CASE WHEN count(*) = 0 THEN data
    ELSE (data - array_agg(name)) || jsonb_build_object('fingerprints', jsonb_object_agg(field, data -> name)) END
  FROM (VALUES ('title', 'title'), ('spec', 'spec'), ('constraints', 'constraints'), ('done_when', 'doneWhen'),
               ('evidence', 'evidence'), ('status', 'status'), ('tags', 'tags'), ('area', 'areaId'),
               ('assignee', 'assigneeId')) moved (name, field)
  WHERE data -> name IS NOT NULL);

ALTER TABLE imported_cards ADD COLUMN fingerprints jsonb;
UPDATE imported_cards i SET fingerprints = with_fingerprints(to_jsonb(i)) -> 'fingerprints';
ALTER TABLE imported_cards DROP title, DROP spec, DROP constraints, DROP done_when, DROP evidence, DROP status, DROP tags,
  DROP area, DROP assignee;

-- The entry of an update holds only the columns that differed, and so gets only their fingerprints.
UPDATE change_entries SET before = with_fingerprints(before), after = with_fingerprints(after)
WHERE table_name = 'imported_cards';
DROP FUNCTION with_fingerprints;

-- A card is indexed again when any column changes, except these, which often change alone and are never searched.
CREATE OR REPLACE FUNCTION slices_mark_for_search() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  unsearched CONSTANT text[] :=
    '{area_id, lane, rank, status, stage, assignee_id, evidence_outdated, verified_at, closed_at, updated_at, version}';
BEGIN
  IF TG_OP = 'UPDATE' THEN
    INSERT INTO search_pending (kind, workspace_id, ref)
    SELECT 'slice', workspace_id, id::text FROM (
      SELECT workspace_id, id, to_jsonb(t) - unsearched FROM touched t
      EXCEPT SELECT workspace_id, id, to_jsonb(p) - unsearched FROM previous p) changed;
  ELSE
    INSERT INTO search_pending (kind, workspace_id, ref) SELECT 'slice', workspace_id, id::text FROM touched;
  END IF;
  RETURN NULL;
END $$;
`,
);
