import { sqlMigration } from './sql-migration.js';

/** Only deletions are recorded, so that a map's chat can come back with the map. */
export const deletedChats = sqlMigration(
  37,
  'deleted-chats',
  `
CREATE TRIGGER history_delete AFTER DELETE ON turns REFERENCING OLD TABLE old_rows
  FOR EACH STATEMENT EXECUTE FUNCTION record_entries('{id}', '{}');
CREATE TRIGGER history_delete AFTER DELETE ON turn_messages REFERENCING OLD TABLE old_rows
  FOR EACH STATEMENT EXECUTE FUNCTION record_entries('{turn_id, seq}', '{}');
`,
);
