import { columnsOf, secondsFromNow, type Context, type Db } from '../../../core/index.js';
import { RunEntity } from './run.entity.js';
import { Run, type RunStatus } from './runs.dto.js';

/** Leases are timed by the database's clock, which every process shares. */
const IS_LAPSED = `(status = 'running' AND expires_at <= clock_timestamp())`;

/** The columns of `Run`, from `runs r`. */
const RUN_COLUMNS = `
  id, flow ->> 'id' AS flow, status, branch, work_item, instance, message, commit,
  (SELECT coalesce(json_agg(json_build_object('stage', stage, 'message', s.message, 'at', at) ORDER BY s.seq), '[]')
   FROM run_stages s WHERE run_id = r.id) AS stages,
  ARRAY(SELECT key FROM run_nodes n WHERE run_id = r.id ORDER BY n.seq) AS nodes,
  holder ->> 'userId' AS started_by, started_at, CASE WHEN status = 'running' THEN expires_at END AS expires_at, finished_at`;

export function findRun({ db, actor }: Context, id: string): Promise<Run | undefined> {
  const sql = `SELECT ${RUN_COLUMNS} FROM runs r WHERE workspace_id = $1 AND id = $2`;
  return db.first(Run, sql, [actor.workspace.id, id]);
}

export function newestRuns(
  { db, actor }: Context,
  { flow, status, before, limit }: { flow?: string; status?: RunStatus; before: number; limit: number },
): Promise<(Run & { seq: number })[]> {
  return db.rows(
    { ...columnsOf(Run), seq: Number },
    `SELECT seq, ${RUN_COLUMNS} FROM runs r
     WHERE workspace_id = $1 AND ($2::text IS NULL OR flow ->> 'id' = $2) AND ($3::text IS NULL OR status = $3) AND seq < $4
     ORDER BY seq DESC LIMIT $5`,
    [actor.workspace.id, flow, status, before, limit],
  );
}

export function runsOfInstances({ db, actor }: Context, ids: readonly string[]): Promise<Run[]> {
  const sql = `SELECT ${RUN_COLUMNS} FROM runs r WHERE workspace_id = $1 AND instance = ANY($2) ORDER BY seq`;
  return db.rows(Run, sql, [actor.workspace.id, ids]);
}

/** Returns the last finished run of the flow on any of these keys, or with no keys on no work item. */
export function lastFinishedRun(
  { db, actor }: Context,
  flowId: string,
  workItemKeys: readonly string[] = [''],
): Promise<Pick<RunEntity, 'status' | 'message'> | undefined> {
  return db.first(
    columnsOf(RunEntity, 'status', 'message'),
    `SELECT status, message FROM runs WHERE workspace_id = $1 AND flow ->> 'id' = $2
       AND coalesce(work_item, '') = ANY($3) AND status IN ('ok', 'failed') ORDER BY seq DESC LIMIT 1`,
    [actor.workspace.id, flowId, workItemKeys],
  );
}

/** Returns undefined, and writes nothing, if the run has ended or lapsed. */
export function extendLease({ db, actor }: Context, id: string): Promise<RunEntity | undefined> {
  return db.first(
    RunEntity,
    `UPDATE runs SET expires_at = ${secondsFromNow('lease_seconds')}
     WHERE workspace_id = $1 AND id = $2 AND status = 'running' AND NOT ${IS_LAPSED} RETURNING *`,
    [actor.workspace.id, id],
  );
}

export function runningRunsOf({ db, actor }: Context, userId: string): Promise<string[]> {
  const sql = `SELECT id FROM runs WHERE workspace_id = $1 AND status = 'running' AND holder ->> 'userId' = $2 ORDER BY seq`;
  return db.values(String, sql, [actor.workspace.id, userId]);
}

export function findLapsedRun(db: Db, id: string): Promise<RunEntity | undefined> {
  return db.first(RunEntity, `SELECT * FROM runs WHERE id = $1 AND ${IS_LAPSED}`, [id]);
}

/** Looks in one workspace, or else in all. */
export function lapsedRuns(db: Db, workspaceId?: string): Promise<Pick<RunEntity, 'id' | 'holder'>[]> {
  return db.rows(
    columnsOf(RunEntity, 'id', 'holder'),
    `SELECT id, holder FROM runs WHERE ${IS_LAPSED} AND workspace_id = coalesce($1, workspace_id) ORDER BY expires_at`,
    [workspaceId],
  );
}
