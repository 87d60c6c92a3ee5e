export * from './readings.js';
export * from './readings.module.js';
export { followOwnChanges, type OwnChange } from './readings.repository.js';
export * from './rebase.js';
