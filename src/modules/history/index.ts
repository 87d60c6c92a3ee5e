export { HistoryModule } from './history.module.js';
export { Sittings } from './sittings.js';
