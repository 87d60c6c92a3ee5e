import { Refusal, type Context } from '../../../core/index.js';
import { storedActor } from '../runs/run-rows.js';
import type { Instance, InstanceStatus, Step } from './instances.dto.js';

export interface InstanceRow extends Instance {
  /** How often it has entered each state, as pairs: a state may be called anything, even "constructor". */
  visits: [state: string, times: number][];
  /** It is waiting for work to be finished, so that it can merge, and not for a signal. */
  awaitsWork: boolean;
}

export type Moving = Omit<InstanceRow, 'createdAt' | 'updatedAt'>;

export const INSTANCE_COLUMNS =
  'id, orchestration, state, status, subject, branch, run, reason, started_by, created_at, updated_at';
const ROW_COLUMNS = `${INSTANCE_COLUMNS}, visits, merges_as IS NOT NULL AS awaits_work`;
export const STEP_COLUMNS = 'event, signal, message, run, state, status, user_id, at';
export const ENDED: readonly InstanceStatus[] = ['done', 'cancelled'];

export function selectInstances(
  { db, actor }: Context,
  condition: string,
  parameters: unknown[],
): Promise<InstanceRow[]> {
  return db.rows(`SELECT ${ROW_COLUMNS} FROM instances WHERE workspace_id = $1 AND ${condition}`, [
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
export function saveStep({ db, actor }: Context, instance: Moving, what: Happening): Promise<InstanceRow> {
  const { id, orchestration, state, status, subject, branch, run, reason, visits, startedBy } = instance;
  return db.one(
    `WITH saved AS (
       INSERT INTO instances (id, workspace_id, orchestration, state, status, subject, branch, run, reason, visits, started_by, merges_as)
       VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $17)
       ON CONFLICT (id) DO UPDATE SET state = $4, status = $5, subject = $6, run = $8, reason = $9, visits = $10,
         merges_as = $17, updated_at = now()
       RETURNING ${ROW_COLUMNS}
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
      status === 'waiting' && instance.awaitsWork ? storedActor(actor) : null,
    ],
  );
}

export function toInstance({ visits: _visits, awaitsWork: _awaits, ...instance }: InstanceRow): Instance {
  return instance;
}
