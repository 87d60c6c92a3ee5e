import { history } from './001-history.js';
import { outbox } from './002-outbox.js';
import { identity } from './003-identity.js';
import type { Migration } from './sql-migration.js';

export const MIGRATIONS: Migration[] = [history, outbox, identity];
