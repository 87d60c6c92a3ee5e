import { sqlMigration } from './sql-migration.js';

export const undo = sqlMigration(17, 'undo', `SELECT 1`);
