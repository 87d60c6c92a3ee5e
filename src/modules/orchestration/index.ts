export * from './chat/index.js';
export * from './flows/flows.operations.js';
export type { Instance } from './instances/instances.dto.js';
export * from './instances/instances.operations.js';
export type { Orchestration } from './machines/machines.dto.js';
export * from './machines/machines.operations.js';
export { orchestrationApi, OrchestrationModule } from './orchestration.module.js';
export type { Run } from './runs/runs.dto.js';
export * from './runs/runs.operations.js';
