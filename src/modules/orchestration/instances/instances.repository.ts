import { columnsOf, jsonOf, type Actor, type Context, type Db } from '../../../core/index.js';
import { InstanceCount } from '../machines/machines.dto.js';
import { InstanceEntity, type InstanceDraft, type StepCause } from './instance.entity.js';

const CANDIDATES_AT_ONCE = 100;

/** Stores where an instance now stands, and adds what brought it there to its history. */
export function saveStep({ db, actor }: Context, instance: InstanceDraft, cause: StepCause): Promise<InstanceEntity> {
  const { id, orchestration, state, status, subject, branch, run, reason, visits, startedBy, mergesAs } = instance;
  return db.one(
    InstanceEntity,
    `WITH saved AS (
       INSERT INTO instances (id, workspace_id, orchestration, state, status, subject, branch, run, reason, visits, started_by, merges_as)
       VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)
       ON CONFLICT (id) DO UPDATE SET state = $4, status = $5, subject = $6, run = $8, reason = $9, visits = $10,
         merges_as = $12, updated_at = now()
       RETURNING *
     ), logged AS (
       INSERT INTO instance_steps (instance_id, state, status, event, signal, message, run, user_id)
       SELECT id, state, status, $13, $14, $15, $16, $17 FROM saved
     ) SELECT * FROM saved`,
    [
      id,
      actor.workspace.id,
      orchestration,
      state,
      status,
      subject,
      branch,
      run,
      reason,
      JSON.stringify(visits),
      startedBy,
      mergesAs && JSON.stringify(mergesAs),
      cause.event,
      cause.signal,
      cause.message,
      cause.run,
      actor.userId,
    ],
  );
}

/** Returns the oldest ready instances. Each of `pausedStates` is written as `orchestration state`. */
export function readyInstances(
  { db, actor }: Context,
  filter: { orchestration?: string; pausedStates: string[]; exceptIds: string[] },
): Promise<InstanceEntity[]> {
  return db.rows(
    InstanceEntity,
    `SELECT * FROM instances WHERE workspace_id = $1 AND status = 'ready' AND orchestration = coalesce($2, orchestration)
       AND orchestration || ' ' || state <> ALL($3) AND id <> ALL($4) ORDER BY seq LIMIT ${CANDIDATES_AT_ONCE}`,
    [actor.workspace.id, filter.orchestration, filter.pausedStates, filter.exceptIds],
  );
}

export function countInstances(
  { db, actor }: Context,
  orchestrations: string[],
): Promise<(InstanceCount & { orchestration: string })[]> {
  return db.rows(
    { ...columnsOf(InstanceCount), orchestration: String },
    `SELECT orchestration, state, status, count(*) FROM instances WHERE workspace_id = $1 AND orchestration = ANY($2)
     GROUP BY 1, 2, 3 ORDER BY 2, 3`,
    [actor.workspace.id, orchestrations],
  );
}

/** Looks in one workspace, or else in all. */
export function waitingMerges(
  db: Db,
  workspaceId?: string,
): Promise<(Pick<InstanceEntity, 'id' | 'subject' | 'branch'> & { mergesAs: Actor })[]> {
  return db.rows(
    { ...columnsOf(InstanceEntity, 'id', 'subject', 'branch'), mergesAs: jsonOf<Actor>() },
    `SELECT id, subject, branch, merges_as FROM instances
     WHERE merges_as IS NOT NULL AND workspace_id = coalesce($1, workspace_id) ORDER BY seq`,
    [workspaceId],
  );
}

export function workspacesWithWaitingMerges(db: Db, workspaceIds: string[]): Promise<string[]> {
  const sql = 'SELECT DISTINCT workspace_id FROM instances WHERE merges_as IS NOT NULL AND workspace_id = ANY($1)';
  return db.values(String, sql, [workspaceIds]);
}

/** Returns the last failure and the last message of any other kind, such as a reviewer's, oldest first. */
export function lastMessages(db: Db, instanceId: string): Promise<Record<'event' | 'signal' | 'message', string>[]> {
  return db.rows(
    { event: String, signal: String, message: String },
    `SELECT event, signal, message FROM (
       SELECT DISTINCT ON (signal = 'failed') seq, event, signal, message FROM instance_steps
       WHERE instance_id = $1 AND message IS NOT NULL AND signal <> 'error' ORDER BY signal = 'failed', seq DESC
     ) latest ORDER BY seq`,
    [instanceId],
  );
}
