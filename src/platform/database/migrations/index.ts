import { history } from './001-history.js';
import { outbox } from './002-outbox.js';
import { identity } from './003-identity.js';
import { boards } from './004-boards.js';
import { slices } from './005-slices.js';
import { knowledge } from './006-knowledge.js';
import type { Migration } from './sql-migration.js';

export const MIGRATIONS: Migration[] = [history, outbox, identity, boards, slices, knowledge];
