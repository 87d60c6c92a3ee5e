import {
  choice,
  Field,
  integer,
  list,
  Optional,
  Page,
  PageInput,
  shape,
  text,
  time,
  type ValueOf,
} from '../../../core/index.js';
import { USER_ID } from '../../identity/index.js';
import { BRANCH_ID, RUN_ID, WORK_ITEM, WorkItem } from '../../knowledge-base/index.js';
import { NAME } from '../flows/flows.dto.js';
import { ORCHESTRATION_ID, OrchestrationIdInput } from '../machines/machines.dto.js';
import { INSTANCE_ID, MESSAGE, Run } from '../runs/runs.dto.js';

const INSTANCE_STATUS = choice('InstanceStatus', ['ready', 'running', 'waiting', 'stuck', 'done', 'cancelled']);
const STEP_EVENT = choice('StepEvent', [
  'started',
  'taken',
  'finished',
  'signalled',
  'retried',
  'cancelled',
  'blocked',
  'adapted',
  'resumed',
  'sent_back',
  'skipped',
]);
const INSTANCE_WAIT = choice('InstanceWait', ['signal', 'answer', 'merge']);

export type InstanceStatus = ValueOf<typeof INSTANCE_STATUS>;
export type InstanceWait = ValueOf<typeof INSTANCE_WAIT>;

export class Instance {
  @Field(INSTANCE_ID) id!: string;
  @Field(ORCHESTRATION_ID) orchestration!: string;
  @Field(NAME) state!: string;
  @Field(INSTANCE_STATUS) status!: InstanceStatus;
  @Optional(INSTANCE_WAIT, 'What it waits for. One that is stuck on its `merge` goes on once that is made by hand')
  awaits!: InstanceWait | null;
  @Optional(WORK_ITEM) subject!: string | null;
  @Field(BRANCH_ID) branch!: string;
  @Optional(RUN_ID, 'The run that holds it now') run!: string | null;
  @Optional(text(), 'Why it is stuck, or what it waits for') reason!: string | null;
  @Field(USER_ID) startedBy!: string;
  @Field(time) createdAt!: string;
  @Field(time) updatedAt!: string;
}

export class Step {
  @Field(STEP_EVENT) event!: ValueOf<typeof STEP_EVENT>;
  @Optional(NAME, "The signal, or the run's outcome") signal?: string | null;
  @Optional(text()) message?: string | null;
  @Optional(RUN_ID) run?: string | null;
  @Field(NAME, 'Where this left the instance') state!: string;
  @Field(INSTANCE_STATUS) status!: InstanceStatus;
  @Field(USER_ID) userId!: string;
  @Field(time) at!: string;
}

export class InstanceDetail extends Instance {
  @Field(list(shape(() => Step)), 'Oldest first') history!: Step[];
}

export class InstancePage extends Page {
  @Field(list(shape(() => Instance)), 'Oldest first') instances!: Instance[];
}

export class StartedInstances {
  @Field(list(shape(() => Instance))) instances!: Instance[];
  @Optional(integer(), 'Work items that one call had no room for; start again for them') remaining?: number;
}

export class StartPreview {
  @Field(list(shape(() => WorkItem)), 'Those that would each get an instance') subjects!: WorkItem[];
  @Optional(integer(), 'Work items that one call would have no room for') remaining?: number;
  @Field(integer(), 'How many that have no instance are skipped, because they are finished') finished!: number;
}

export class NextWork {
  @Optional(RUN_ID, 'Null when nothing is ready') run!: string | null;
  @Optional(text(), 'Why none, where instances were passed over') reason?: string;
  @Optional(INSTANCE_ID) instance?: string;
  @Optional(BRANCH_ID) branch?: string;
  @Optional(time) expiresAt?: string;
  @Optional(text(), 'All that is needed to do the work, as markdown') prompt?: string;
}

export class FinishedRun extends Run {
  @Optional(shape(() => Instance), 'Where that left its instance') after?: Instance;
}

export class StartInstancesInput extends OrchestrationIdInput {
  @Optional(WORK_ITEM, "A work item's key, a card ref, or an id where the orchestration has a subject type")
  subject?: string;
  @Optional(BRANCH_ID, "By default the subject's open branch, or a new one if there is a state that merges")
  branch?: string;
}

export class NextInput {
  @Optional(ORCHESTRATION_ID, 'Only from this one') orchestration?: string;
}

export class ListInstancesInput extends PageInput {
  @Optional(ORCHESTRATION_ID) orchestration?: string;
  @Optional(INSTANCE_STATUS) status?: InstanceStatus;
  @Optional(NAME, 'Only those in this state') state?: string;
}

export class InstanceIdInput {
  @Field(INSTANCE_ID) id!: string;
}

export class SignalInput extends InstanceIdInput {
  @Field(NAME) signal!: string;
  @Optional(MESSAGE, 'Passed on in the next brief') message?: string;
}
