import { sqlMigration } from './sql-migration.js';

export const oauth = sqlMigration(23, 'oauth', `SELECT 1`);
