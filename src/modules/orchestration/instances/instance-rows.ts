import { Refusal, type Context } from '../../../core/index.js';
import type { Instance, InstanceStatus, Step } from './instances.dto.js';

export interface InstanceRow extends Instance {
  /** How often it has entered each state, as pairs: a state may be called anything, even "constructor". */
  visits: [state: string, times: number][];
}

export const INSTANCE_COLUMNS =
  'id, orchestration, state, status, subject, branch, run, reason, started_by, created_at, updated_at';
export const STEP_COLUMNS = 'event, signal, message, run, state, status, user_id, at';
export const ENDED: readonly InstanceStatus[] = ['done', 'cancelled'];

export function selectInstances(
  { db, actor }: Context,
  condition: string,
  parameters: unknown[],
): Promise<InstanceRow[]> {
  return db.rows(`SELECT ${INSTANCE_COLUMNS}, visits FROM instances WHERE workspace_id = $1 AND ${condition}`, [
    actor.workspace.id,
    ...parameters,
  ]);
}

export async function findInstance(context: Context, id: string): Promise<InstanceRow> {
  const [instance] = await selectInstances(context, 'id = $2', [id]);
  if (instance) return instance;
  throw new Refusal('not_found', `\`id\` ${id} is not an instance. The status of an orchestration lists them.`);
}

export function liveInstances(context: Context, orchestration: string): Promise<InstanceRow[]> {
  return selectInstances(context, 'orchestration = $2 AND status <> ALL($3) ORDER BY seq', [orchestration, ENDED]);
}

export type Happening = Pick<Step, 'event' | 'signal' | 'message' | 'run'>;

/** Stores where an instance now stands, and adds what brought it there to its history. */
export function saveStep(
  { db, actor }: Context,
  instance: Omit<InstanceRow, 'createdAt' | 'updatedAt'>,
  what: Happening,
): Promise<InstanceRow> {
  const { id, orchestration, state, status, subject, branch, run, reason, visits, startedBy } = instance;
  return db.one(
    `WITH saved AS (
       INSERT INTO instances (id, workspace_id, orchestration, state, status, subject, branch, run, reason, visits, started_by)
       VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
       ON CONFLICT (id) DO UPDATE SET state = $4, status = $5, run = $8, reason = $9, visits = $10, updated_at = now()
       RETURNING ${INSTANCE_COLUMNS}, visits
     ), logged AS (
       INSERT INTO instance_steps (instance_id, state, status, event, signal, message, run, user_id)
       SELECT id, state, status, $12, $13, $14, $15, $16 FROM saved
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
      what.event,
      what.signal,
      what.message,
      what.run,
      actor.userId,
    ],
  );
}

export function toInstance({ visits: _visits, ...instance }: InstanceRow): Instance {
  return instance;
}
