import {
  event,
  Field,
  Optional,
  text,
  type Context,
  type Events as AllEvents,
  type EventsOf,
} from '../../core/index.js';
import { USER_ID } from '../identity/index.js';
import { COMMIT, RUN_ID, WORK_ITEM } from '../knowledge-base/index.js';
import { FLOW_ID, NAME } from './flows/flows.dto.js';
import { ORCHESTRATION_ID } from './machines/machines.dto.js';
import { INSTANCE_ID, MESSAGE, RUN_STATUS, type RunStatus } from './runs/runs.dto.js';

export const ORCHESTRATION_SUBJECT = 'orchestration';

class FlowEvent {
  @Field(FLOW_ID) flow!: string;
}

class OrchestrationEvent {
  @Field(ORCHESTRATION_ID) orchestration!: string;
}

class RunEvent extends FlowEvent {
  @Field(RUN_ID) run!: string;
}

class RunStartedEvent extends RunEvent {
  @Optional(WORK_ITEM) workItem!: string | null;
  @Optional(INSTANCE_ID) instance?: string | null;
}

class RunProgressedEvent extends RunEvent {
  @Field(NAME) stage!: string;
  @Field(text({ mayBeEmpty: true })) message!: string;
}

class RunEndedEvent extends RunStartedEvent {
  @Field(NAME) flowName!: string;
  @Field(RUN_STATUS, 'Never "running"') outcome!: Exclude<RunStatus, 'running'>;
  @Optional(MESSAGE) message?: string;
  @Optional(COMMIT) commit?: string;
  @Optional(text(), "The work item's label") title!: string | null;
  @Optional(ORCHESTRATION_ID) orchestration!: string | null;
  @Field(USER_ID, 'Who started its instance, or else the run') startedBy!: string;
}

class InstanceEvent extends OrchestrationEvent {
  @Field(INSTANCE_ID) instance!: string;
  @Field(NAME) orchestrationName!: string;
  @Field(NAME) state!: string;
  @Optional(WORK_ITEM) subject!: string | null;
  @Optional(text(), "The subject's label") title!: string | null;
  @Optional(text(), 'Why it is stuck, or what it waits for') reason!: string | null;
  @Optional(RUN_ID) run!: string | null;
  @Field(USER_ID) startedBy!: string;
}

export const ORCHESTRATION_EVENTS = {
  'flow.saved': event(FlowEvent, 'A flow was added or replaced'),
  'flow.deleted': event(FlowEvent, 'A flow was deleted'),
  'orchestration.saved': event(OrchestrationEvent, 'An orchestration was added or replaced'),
  'orchestration.cleared': event(OrchestrationEvent, "An orchestration's instances were removed"),
  'orchestration.deleted': event(OrchestrationEvent, 'An orchestration was deleted'),
  'run.started': event(RunStartedEvent, 'A run was started'),
  'run.progressed': event(RunProgressedEvent, 'A run began a stage'),
  'run.finished': event(RunEndedEvent, 'A run ended ok'),
  'run.failed': event(RunEndedEvent, 'A run failed, lost its lease, or had its card taken back'),
  'instance.ready': event(InstanceEvent, 'An instance has work for a worker to take'),
  'instance.running': event(InstanceEvent, "A worker took an instance's work"),
  'instance.waiting': event(InstanceEvent, 'An instance waits for a signal, an answer, or work that its merge needs'),
  'instance.stuck': event(InstanceEvent, 'An instance cannot go on until it is retried'),
  'instance.done': event(InstanceEvent, 'An instance reached a final state'),
  'instance.cancelled': event(InstanceEvent, 'An instance was cancelled'),
};

declare module '../../core/events.js' {
  interface Events extends EventsOf<typeof ORCHESTRATION_EVENTS> {}
}

export function announce<Type extends keyof typeof ORCHESTRATION_EVENTS>(
  context: Context,
  type: Type,
  data: AllEvents[Type],
): void {
  context.emit<Type>({ type, subject: ORCHESTRATION_SUBJECT, data });
}
