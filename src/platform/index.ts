export * from './background-task.js';
export * from './config/package-info.js';
export * from './config/settings.js';
export { TimeColumn } from './database/columns.js';
export * from './database/database.js';
export * from './platform.module.js';
export * from './startup-error.js';
