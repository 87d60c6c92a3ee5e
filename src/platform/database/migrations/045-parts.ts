import { sqlMigration } from './sql-migration.js';

export const parts = sqlMigration(
  45,
  'parts',
  String.raw`
-- The check is deferred, because an undo removes cards before it edits their parts, and restores them afterwards.
ALTER TABLE slices ADD parent_id integer REFERENCES slices DEFERRABLE INITIALLY DEFERRED;
CREATE INDEX slices_by_parent ON slices (parent_id, status) WHERE parent_id IS NOT NULL;

-- A card's id and those of the cards above it. An undo writes before it looks for cycles, so the walk stops at a repeat.
CREATE FUNCTION card_lineage(card integer) RETURNS text[] LANGUAGE plpgsql STABLE AS $$
DECLARE
  lineage text[] := '{}';
BEGIN
  WHILE card IS NOT NULL AND card::text <> ALL(lineage) LOOP
    lineage := lineage || card::text;
    SELECT parent_id INTO card FROM slices WHERE id = card;
  END LOOP;
  RETURN lineage;
END $$;

CREATE INDEX slices_by_open_title ON slices (workspace_id, md5(lower(title))) WHERE status = 'open';

-- What a card's tracker called it: PAY-2 for both jira:PAY-2 and file:tasks#PAY-2.
CREATE FUNCTION old_key(key text) RETURNS text LANGUAGE sql IMMUTABLE
  RETURN lower(regexp_replace(key COLLATE "default", '^(file:[^#]*#|\w+:)', ''));
CREATE INDEX imported_cards_by_old_key ON imported_cards (old_key(key), workspace_id);
CREATE INDEX slices_by_old_key ON slices (old_key(external_key), workspace_id) WHERE external_key IS NOT NULL;
`,
);
