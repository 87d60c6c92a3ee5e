import { Module } from '@nestjs/common';
import type { ModuleApi } from '../../core/index.js';
import { KnowledgeBaseModule } from '../knowledge-base/index.js';
import { ReadingsModule } from '../readings/index.js';
import { DefinitionHistory } from './definition-history.js';
import { DefinitionWriter } from './definition-writer.js';
import * as flowOperations from './flows/flows.operations.js';
import { FlowsService } from './flows/flows.service.js';
import { Engine } from './instances/engine.js';
import * as instanceOperations from './instances/instances.operations.js';
import { InstanceStarter } from './instances/instance-starter.js';
import { InstancesService } from './instances/instances.service.js';
import { Lapses } from './instances/lapses.js';
import { LeaseKeeper } from './instances/lease-keeper.js';
import { MergeStep } from './instances/merge-step.js';
import { WorkWatcher } from './instances/work-watcher.js';
import { WorkerService } from './instances/worker.service.js';
import * as machineOperations from './machines/machines.operations.js';
import { MachinesService } from './machines/machines.service.js';
import { ORCHESTRATION_EVENTS } from './orchestration.events.js';
import { ORCHESTRATION_RELATIONS, orchestrationChanged } from './orchestration.relations.js';
import * as runOperations from './runs/runs.operations.js';
import { RunReader } from './runs/run-reader.js';
import { RunStarter } from './runs/run-starter.js';
import { RunsService } from './runs/runs.service.js';
import { StarterFlows } from './starter-set.js';

export const orchestrationApi: ModuleApi = {
  title: 'Flows and orchestrations',
  operations: [flowOperations, runOperations, machineOperations, instanceOperations].flatMap(Object.values),
  relations: ORCHESTRATION_RELATIONS,
  watches: [orchestrationChanged],
  events: ORCHESTRATION_EVENTS,
};

@Module({
  imports: [KnowledgeBaseModule, ReadingsModule],
  providers: [
    DefinitionHistory,
    DefinitionWriter,
    Engine,
    FlowsService,
    InstanceStarter,
    InstancesService,
    Lapses,
    LeaseKeeper,
    MachinesService,
    MergeStep,
    RunReader,
    RunsService,
    RunStarter,
    StarterFlows,
    WorkerService,
    WorkWatcher,
  ],
  exports: [InstancesService, WorkerService],
})
export class OrchestrationModule {}
