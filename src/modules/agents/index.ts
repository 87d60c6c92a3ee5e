export { delegationApi, DelegationModule } from './delegation.module.js';
export * from './roster/index.js';
export { delegate } from './turns/turns.operations.js';
export { ToolProvider } from './turns/tool-provider.js';
