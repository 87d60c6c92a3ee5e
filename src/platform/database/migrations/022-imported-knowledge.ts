import { sqlMigration } from './sql-migration.js';

export const importedKnowledge = sqlMigration(22, 'imported-knowledge', `SELECT 1`);
