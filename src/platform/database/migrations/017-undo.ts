import { sqlMigration } from './sql-migration.js';

export const undo = sqlMigration(
  17,
  'undo',
  `
-- "run" is the delegated turn. A turn may work under a flow's run, so a change can have both.
ALTER TABLE changes ADD COLUMN flow_run uuid, ADD COLUMN undone_by uuid;
CREATE INDEX changes_by_flow_run ON changes (flow_run) WHERE flow_run IS NOT NULL;
CREATE INDEX changes_by_age ON changes (at);

-- For each undo, the "undone_by" that the changes had before it, by their ids.
CREATE TABLE undos (id uuid PRIMARY KEY, overwritten jsonb NOT NULL);

CREATE INDEX change_entries_of_deletions ON change_entries USING hash (row_key) WHERE after IS NULL;
CREATE INDEX change_entries_of_deleted_maps ON change_entries ((before ->> 'owner_id')) WHERE table_name = 'boards' AND after IS NULL;
CREATE INDEX change_entries_of_deleted_cards ON change_entries ((before ->> 'number')) WHERE table_name = 'slices' AND after IS NULL;

-- A row as it was when it was last deleted.
CREATE FUNCTION deleted_row(wanted_table text, wanted_key jsonb) RETURNS jsonb LANGUAGE plpgsql STABLE SET enable_seqscan = off AS $$
BEGIN
  RETURN (SELECT before FROM change_entries WHERE row_key = wanted_key AND after IS NULL AND table_name = wanted_table
          ORDER BY seq DESC LIMIT 1);
END $$;

CREATE FUNCTION map_of_block(block text) RETURNS text LANGUAGE plpgsql STABLE SET enable_seqscan = off AS $$
BEGIN
  RETURN 'board:' || coalesce((SELECT board_id::text FROM blocks WHERE id = block::uuid),
                              deleted_row('blocks', jsonb_build_object('id', block)) ->> 'board_id');
END $$;

-- What an entry belongs to, and the scopes that it takes to see it. The effect is on the first item; the rest are only
-- touched. A table that is not named here has no items, and so its entries are never shown.
CREATE FUNCTION place_of(entry change_entries, OUT items text[], OUT scopes text[], OUT effect text) LANGUAGE plpgsql STABLE AS $$
DECLARE
  data jsonb := entry.row_key || coalesce(entry.after, entry.before);
  is_update boolean := entry.before IS NOT NULL AND entry.after IS NOT NULL;
  direct text := CASE WHEN is_update THEN 'changed' WHEN entry.before IS NULL THEN 'added' ELSE 'removed' END;
BEGIN
  items := '{}';
  scopes := '{}';
  effect := 'touched';
  CASE entry.table_name
    WHEN 'blocks', 'block_frames' THEN
      scopes := ARRAY[coalesce('board:' || (data ->> 'board_id'), map_of_block(coalesce(data ->> 'block_id', data ->> 'id')))];
      items := ('block:' || coalesce(data ->> 'block_id', data ->> 'id')) || scopes;
      effect := CASE WHEN entry.table_name = 'blocks' THEN direct ELSE 'changed' END;
    WHEN 'edges' THEN
      IF is_update THEN
        data := coalesce((SELECT to_jsonb(e) FROM edges e WHERE id = (data ->> 'id')::uuid), deleted_row('edges', entry.row_key));
      END IF;
      scopes := ARRAY['board:' || (data ->> 'board_id')];
      items := ARRAY['block:' || (data ->> 'target'), 'block:' || (data ->> 'source')] || scopes;
    WHEN 'boards' THEN
      scopes := ARRAY['board:' || (data ->> 'id')];
      items := scopes;
      effect := direct;
    WHEN 'slices', 'areas' THEN
      scopes := '{cards}';
      items := ARRAY[left(entry.table_name, -1) || ':' || (data ->> 'id')];
      effect := direct;
    WHEN 'slice_activity' THEN
      scopes := '{cards}';
      items := ARRAY['slice:' || (data ->> 'slice_id')];
    WHEN 'kb_nodes', 'kb_moves' THEN
      scopes := '{knowledge}';
      items := ARRAY['node:' || (data ->> 'key'), 'branch:' || nullif(data ->> 'branch', 'main')];
      -- A branch's row is added to shadow main's or to bury it, and removed to follow main again.
      effect := CASE WHEN entry.table_name = 'kb_moves' THEN 'touched'
                     WHEN data ->> 'branch' = 'main' THEN direct
                     WHEN entry.after @> '{"deleted": true}' THEN 'removed'
                     WHEN data @> '{"base": null}' THEN direct ELSE 'changed' END;
    WHEN 'kb_links' THEN
      IF is_update THEN
        data := coalesce(
          (SELECT to_jsonb(l) FROM kb_links l
           WHERE workspace_id = (data ->> 'workspace_id')::uuid AND slot = (data ->> 'slot')::uuid AND branch = data ->> 'branch'),
          deleted_row('kb_links', entry.row_key)) || data;
      END IF;
      scopes := '{knowledge}';
      items := ARRAY['node:' || (data ->> 'dst'), 'node:' || (data ->> 'src'), 'node:' || (entry.before ->> 'src'),
                     'branch:' || nullif(data ->> 'branch', 'main')];
    WHEN 'kb_branches', 'kb_types', 'kb_personas', 'kb_sources' THEN
      scopes := '{knowledge}';
      items := ARRAY[substring(entry.table_name FROM 'branch|type|persona|source') || ':' || (data ->> 'id')];
      effect := direct;
    WHEN 'kb_commits' THEN
      scopes := '{knowledge}';
      items := ARRAY['branch:' || (data ->> 'branch')];
    WHEN 'item_links' THEN
      SELECT array_agg(kind || ':' || ref),
             array_agg(CASE kind WHEN 'block' THEN map_of_block(ref) WHEN 'slice' THEN 'cards' ELSE 'knowledge' END)
      INTO items, scopes
      FROM (VALUES (data ->> 'from_kind', data ->> 'from_ref'), (data ->> 'to_kind', data ->> 'to_ref')) ends (kind, ref);
    ELSE NULL;
  END CASE;
  items := array_remove(items, NULL);
END $$;

-- What each change touched, kept beside its entries so that history can be listed by item and by who may see it.
CREATE TABLE change_items (
  change_id uuid NOT NULL,
  item text COLLATE "C" NOT NULL,
  effect text NOT NULL,
  scopes text[] NOT NULL
);

-- With no row counts to go by, the planner expects millions here, and would spend far longer compiling than running.
CREATE FUNCTION items_of_change(change uuid) RETURNS SETOF change_items LANGUAGE plpgsql STABLE SET jit = off AS $$
BEGIN
  RETURN QUERY
  SELECT DISTINCT change, named.item COLLATE "C", CASE WHEN named.position = 1 THEN place.effect ELSE 'touched' END, place.scopes
  FROM change_entries e, place_of(e) place, unnest(place.items) WITH ORDINALITY named (item, position)
  WHERE e.change_id = change;
END $$;

INSERT INTO change_items SELECT found.* FROM changes, items_of_change(changes.id) found;
CREATE INDEX change_items_by_change ON change_items (change_id);
CREATE INDEX change_items_by_item ON change_items (item);
`,
);
