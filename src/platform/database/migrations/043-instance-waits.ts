import { sqlMigration } from './sql-migration.js';

export const instanceWaits = sqlMigration(
  43,
  'instance-waits',
  `
DROP INDEX instances_awaiting_work;
ALTER TABLE instances RENAME merges_as TO moved_by;
ALTER TABLE instances ADD awaits text CHECK (awaits IN ('signal', 'answer', 'merge')),
  ADD is_built boolean NOT NULL DEFAULT false;

UPDATE instances i SET
  awaits = CASE
    WHEN moved_by IS NOT NULL OR status = 'stuck' AND reason ~ '^The (merge of|branch) '
      AND (SELECT event FROM instance_steps WHERE instance_id = i.id ORDER BY seq DESC LIMIT 1) <> 'blocked' THEN 'merge'
    WHEN status = 'waiting' THEN 'signal' END,
  is_built = EXISTS (SELECT FROM runs WHERE instance = i.id AND status = 'ok'),
  moved_by = coalesce(moved_by, (SELECT holder FROM runs WHERE instance = i.id ORDER BY seq DESC LIMIT 1))
WHERE status NOT IN ('done', 'cancelled');

CREATE INDEX instances_watched ON instances (workspace_id, seq)
  WHERE status IN ('ready', 'stuck') AND subject IS NOT NULL OR awaits IN ('answer', 'merge');
`,
);
