import { operation } from '../../../core/index.js';
import { READ_KNOWLEDGE, WRITE_KNOWLEDGE } from '../../knowledge-base/index.js';
import { OrchestrationIdInput } from '../machines/machines.dto.js';
import { FinishRunInput } from '../runs/runs.dto.js';
import { InstanceStarter } from './instance-starter.js';
import {
  FinishedRun,
  Instance,
  InstanceDetail,
  InstanceIdInput,
  InstancePage,
  ListInstancesInput,
  NextInput,
  NextWork,
  SignalInput,
  StartedInstances,
  StartInstancesInput,
  StartPreview,
} from './instances.dto.js';
import { InstancesService } from './instances.service.js';
import { LeaseKeeper } from './lease-keeper.js';
import { WorkerService } from './worker.service.js';

export const startInstances = operation({
  name: 'startInstances',
  summary: 'Start one instance, or one for each unfinished work item that has none',
  route: 'POST /orchestrations/{id}/instances',
  creates: true,
  permission: WRITE_KNOWLEDGE,
  input: StartInstancesInput,
  output: StartedInstances,
  catchUp: LeaseKeeper,
  service: InstanceStarter,
  run: (starter, context, input) => starter.start(context, input),
});

export const previewStart = operation({
  name: 'startPreview',
  summary: 'List the work items that starting an orchestration, with no subject, would start on',
  route: 'GET /orchestrations/{id}/preview',
  permission: READ_KNOWLEDGE,
  input: OrchestrationIdInput,
  output: StartPreview,
  service: InstanceStarter,
  run: (starter, context, { id }) => starter.preview(context, id),
});

export const listInstances = operation({
  name: 'instances',
  summary: 'List the instances, oldest first',
  route: 'GET /instances',
  permission: READ_KNOWLEDGE,
  input: ListInstancesInput,
  output: InstancePage,
  catchUp: LeaseKeeper,
  service: InstancesService,
  run: (instances, context, input) => instances.list(context, input),
});

export const getInstance = operation({
  name: 'instance',
  summary: 'Read an instance, with its history',
  route: 'GET /instances/{id}',
  permission: READ_KNOWLEDGE,
  input: InstanceIdInput,
  output: InstanceDetail,
  catchUp: LeaseKeeper,
  service: InstancesService,
  run: (instances, context, { id }) => instances.get(context, id),
});

export const signalInstance = operation({
  name: 'signalInstance',
  summary: 'Send a signal to a waiting instance',
  route: 'POST /instances/{id}/signals',
  permission: WRITE_KNOWLEDGE,
  input: SignalInput,
  output: Instance,
  catchUp: LeaseKeeper,
  service: InstancesService,
  run: (instances, context, input) => instances.signal(context, input),
});

export const retryInstance = operation({
  name: 'retryInstance',
  summary: 'Have a stuck instance enter its state again',
  route: 'POST /instances/{id}/retry',
  permission: WRITE_KNOWLEDGE,
  input: InstanceIdInput,
  output: Instance,
  catchUp: LeaseKeeper,
  service: InstancesService,
  run: (instances, context, { id }) => instances.retry(context, id),
});

export const cancelInstance = operation({
  name: 'cancelInstance',
  summary: 'Stop an instance, and its run',
  route: 'POST /instances/{id}/cancel',
  permission: WRITE_KNOWLEDGE,
  input: InstanceIdInput,
  output: Instance,
  catchUp: LeaseKeeper,
  service: InstancesService,
  run: (instances, context, { id }) => instances.cancel(context, id),
});

export const takeNextWork = operation({
  name: 'takeNextWork',
  summary: 'Take the ready instance that is most urgent, then oldest, and get the brief of its flow',
  route: 'POST /runs',
  permission: WRITE_KNOWLEDGE,
  input: NextInput,
  output: NextWork,
  catchUp: LeaseKeeper,
  service: WorkerService,
  run: (worker, context, input) => worker.next(context, input),
});

export const finishRun = operation({
  name: 'finishRun',
  summary: 'Close a run; its outcome moves its instance on',
  route: 'POST /runs/{id}/finish',
  permission: WRITE_KNOWLEDGE,
  input: FinishRunInput,
  output: FinishedRun,
  catchUp: LeaseKeeper,
  service: WorkerService,
  run: (worker, context, input) => worker.finish(context, input),
});
