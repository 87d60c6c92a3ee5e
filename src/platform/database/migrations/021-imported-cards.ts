import { sqlMigration } from './sql-migration.js';

export const importedCards = sqlMigration(21, 'imported-cards', `SELECT 1`);
