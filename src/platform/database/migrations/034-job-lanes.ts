import { sqlMigration } from './sql-migration.js';

export const jobLanes = sqlMigration(
  34,
  'job-lanes',
  `
-- Whose job it is: a workspace's id, and for a delivery also its webhook's. Lanes take turns.
ALTER TABLE jobs ADD lane text COLLATE "C" NOT NULL DEFAULT '';

UPDATE jobs SET lane = w.workspace_id || '/' || w.id
FROM webhook_deliveries d JOIN webhooks w ON w.id = d.webhook_id
WHERE handler = 'send-webhook' AND d.id::text = payload ->> 'deliveryId';

DROP INDEX jobs_in_turn;
CREATE INDEX jobs_in_turn ON jobs (handler, lane, run_at, id) WHERE failed_at IS NULL;
`,
);
