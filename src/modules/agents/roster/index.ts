export * from './roster.module.js';
export { listAgents } from './roster.operations.js';
