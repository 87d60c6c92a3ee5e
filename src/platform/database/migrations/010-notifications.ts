import { sqlMigration } from './sql-migration.js';

export const notifications = sqlMigration(
  10,
  'notifications',
  `
-- Derived from events, and so not under history. "path" is within the workspace, since the server's address can change.
CREATE TABLE notifications (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  workspace_id uuid NOT NULL REFERENCES workspaces,
  user_id uuid NOT NULL REFERENCES users,
  event_seq bigint NOT NULL,
  type text NOT NULL,
  subject text NOT NULL,
  line text NOT NULL,
  detail text,
  path text NOT NULL,
  created_at timestamptz NOT NULL,
  read_at timestamptz,
  UNIQUE (workspace_id, user_id, event_seq)
);
CREATE INDEX notifications_read ON notifications (read_at) WHERE read_at IS NOT NULL;

-- The secret is kept as it is, because signing needs it.
CREATE TABLE webhooks (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  workspace_id uuid NOT NULL REFERENCES workspaces,
  url text NOT NULL,
  description text,
  types text[] NOT NULL,
  enabled boolean NOT NULL DEFAULT true,
  secret text NOT NULL,
  created_by uuid NOT NULL REFERENCES users,
  created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX webhooks_by_workspace ON webhooks (workspace_id);

-- "round" rises with each redelivery, which retires the retries of the round before.
CREATE TABLE webhook_deliveries (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  webhook_id uuid NOT NULL REFERENCES webhooks ON DELETE CASCADE,
  event_seq bigint NOT NULL,
  event json NOT NULL,
  status text NOT NULL DEFAULT 'pending' CHECK (status IN ('pending', 'delivered', 'failed')),
  round integer NOT NULL DEFAULT 1,
  attempts jsonb NOT NULL DEFAULT '[]',
  created_at timestamptz NOT NULL DEFAULT now(),
  UNIQUE (webhook_id, event_seq)
);
CREATE INDEX webhook_deliveries_by_age ON webhook_deliveries (created_at);

CALL keep_history('webhooks', '{id}', '{secret}');
`,
);
