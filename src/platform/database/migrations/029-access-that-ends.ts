import { sqlMigration } from './sql-migration.js';

export const accessThatEnds = sqlMigration(
  29,
  'access-that-ends',
  `
-- Nothing says when the shares that exist began, so they begin now.
ALTER TABLE board_members ADD COLUMN since timestamptz(3) NOT NULL DEFAULT clock_timestamp();
ALTER TABLE boards ADD COLUMN shared_since timestamptz(3) NOT NULL DEFAULT clock_timestamp(), ADD COLUMN owned_since timestamptz(3);

-- Those of a deleted map are known to have held at its deletion.
UPDATE change_entries e
SET before = before || jsonb_build_object(CASE table_name WHEN 'boards' THEN 'shared_since' ELSE 'since' END, c.at)
FROM changes c WHERE c.id = e.change_id AND e.after IS NULL AND table_name IN ('boards', 'board_members');

-- What those who have already left still hold ends, as it does at a removal.
WITH handed AS (
  UPDATE boards b SET pinned = false, owned_since = now(), owner_id = (
    SELECT user_id FROM members m WHERE m.workspace_id = b.workspace_id AND role = 'admin' ORDER BY created_at LIMIT 1)
  WHERE NOT EXISTS (SELECT FROM members m WHERE m.workspace_id = b.workspace_id AND m.user_id = b.owner_id)
    AND (workspace_role IS NOT NULL OR EXISTS (SELECT FROM board_members WHERE board_id = b.id))
  RETURNING id, owner_id
), placements AS (DELETE FROM skill_boards WHERE board_id IN (SELECT id FROM handed)),
interviews AS (DELETE FROM scenario_runs WHERE board_id IN (SELECT id FROM handed))
DELETE FROM board_members WHERE (board_id, user_id) IN (TABLE handed);
UPDATE boards b SET parent_board_id = NULL FROM boards parent WHERE parent.id = b.parent_board_id AND parent.owner_id <> b.owner_id;
UPDATE slices s SET assignee_id = NULL, version = version + 1 WHERE status = 'open' AND assignee_id IS NOT NULL
  AND NOT EXISTS (SELECT FROM members m WHERE m.workspace_id = s.workspace_id AND m.user_id = s.assignee_id);
UPDATE webhooks w SET enabled = false
WHERE NOT EXISTS (SELECT FROM members m WHERE m.workspace_id = w.workspace_id AND m.user_id = w.created_by AND role = 'admin');

-- History says which key made each key.
ALTER TABLE keys ADD COLUMN under_password boolean NOT NULL DEFAULT false;
WITH RECURSIVE made AS (
  SELECT (e.row_key ->> 'id')::uuid AS id, c.key_id AS made_with FROM change_entries e JOIN changes c ON c.id = e.change_id
  WHERE e.table_name = 'keys' AND e.before IS NULL AND e.after ->> 'user_id' = c.user_id::text
), under (id) AS (
  SELECT id FROM keys WHERE session_until IS NOT NULL UNION SELECT made.id FROM made JOIN under ON under.id = made.made_with
)
UPDATE keys SET under_password = true WHERE id IN (TABLE under);

-- These sessions were opened in a workspace with a password that it may since have replaced with its own.
UPDATE keys k SET revoked_at = now() WHERE session_until > now() AND revoked_at IS NULL AND NOT bound
  AND EXISTS (SELECT FROM passwords p WHERE p.user_id = k.user_id AND p.workspace_id = k.workspace_id);

ALTER TABLE invitations ADD COLUMN issued_by uuid REFERENCES users;

ALTER TABLE workspaces ADD COLUMN uses_server_model boolean NOT NULL DEFAULT true;
ALTER TABLE workspaces ALTER uses_server_model SET DEFAULT false;
`,
);
