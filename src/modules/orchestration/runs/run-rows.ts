import { Refusal, type Actor, type Context } from '../../../core/index.js';
import type { StoredFlow } from '../flows/flows.dto.js';
import type { Run, RunStatus } from './runs.dto.js';

export interface RunRow extends Pick<Run, 'id' | 'status' | 'branch' | 'workItem' | 'instance' | 'message'> {
  flow: StoredFlow;
  holder: Actor;
  leaseSeconds: number;
  expiresAt: string;
}

/** Leases are timed by the database's clock, which every process shares. */
export const IS_LAPSED = `(status = 'running' AND expires_at <= clock_timestamp())`;
export const NEW_EXPIRY = `clock_timestamp() + lease_seconds * interval '1 second'`;

/** Runs as callers see them, from `runs r`. */
export const RUN_COLUMNS = `
  id, flow ->> 'id' AS flow, status, branch, work_item, instance, message, commit,
  (SELECT coalesce(json_agg(json_build_object('stage', stage, 'message', s.message, 'at', at) ORDER BY s.seq), '[]')
   FROM run_stages s WHERE run_id = r.id) AS stages,
  ARRAY(SELECT key FROM run_nodes n WHERE run_id = r.id ORDER BY n.seq) AS nodes,
  holder ->> 'userId' AS started_by, started_at, CASE WHEN status = 'running' THEN expires_at END AS expires_at, finished_at`;

export function noSuchRun(id: string, argument: string): Refusal {
  return new Refusal('not_found', `\`${argument}\` ${id} is not a run. A brief gives you one.`);
}

export function insertRun(
  { db, actor }: Context,
  run: Pick<RunRow, 'id' | 'flow' | 'branch' | 'workItem' | 'instance' | 'leaseSeconds'>,
): Promise<RunRow> {
  const { id, flow, branch, workItem, instance, leaseSeconds } = run;
  return db.one(
    `INSERT INTO runs (id, workspace_id, flow, holder, status, branch, work_item, instance, lease_seconds, expires_at)
     VALUES ($1, $2, $3, $4, 'running', $5, $6, $7, $8, clock_timestamp() + $8::int * interval '1 second') RETURNING *`,
    [id, actor.workspace.id, JSON.stringify(flow), storedActor(actor), branch, workItem, instance, leaseSeconds],
  );
}

/** The run, with its lease renewed; or a refusal, if it has ended or lapsed. */
export async function renewRun({ db, actor }: Context, id: string, argument = 'id'): Promise<RunRow> {
  const parameters = [actor.workspace.id, id];
  const renewed = await db.first<RunRow>(
    `UPDATE runs SET expires_at = ${NEW_EXPIRY} WHERE workspace_id = $1 AND id = $2 AND status = 'running' AND NOT ${IS_LAPSED} RETURNING *`,
    parameters,
  );
  if (renewed) return renewed;
  const ended = await db.first<{ status: RunStatus; message: string }>(
    'SELECT status, message FROM runs WHERE workspace_id = $1 AND id = $2',
    parameters,
  );
  if (!ended) throw noSuchRun(id, argument);
  const why = {
    running: LAPSE,
    error: ended.message,
    ok: 'It was finished as ok.',
    failed: 'It was finished as failed.',
  }[ended.status];
  throw new Refusal('refused', `The run ${id} is closed. ${why} Stop this work, and take a new brief.`);
}

/** An actor as a row keeps it, for what the server later does in their name. */
export function storedActor(actor: Actor): string {
  return JSON.stringify({ ...actor, memberships: [{ workspace: actor.workspace, role: actor.role }] });
}

export const LAPSE = 'Its lease ran out before it was finished.';
