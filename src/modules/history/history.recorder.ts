import { Injectable } from '@nestjs/common';
import { isAssistant, type Change, type ChangeRecorder, type Db } from '../../core/index.js';

/**
 * Keeps who made each change. The values before and after are kept by triggers (see the history migration), which
 * no write can go around; all that they need from here is the id of the change in progress.
 */
@Injectable()
export class HistoryRecorder implements ChangeRecorder {
  async attribute(db: Db, change: Change | null): Promise<void> {
    await db.rows(`SELECT set_config('throughline.change', $1, true)`, [change?.id ?? '']);
  }

  async conclude(db: Db, { id, operation, actor, run, flowRun }: Change): Promise<void> {
    await db.rows(
      `WITH items AS (INSERT INTO change_items SELECT * FROM items_of_change($1))
       INSERT INTO changes (id, workspace_id, operation, user_id, key_id, by_assistant, run, flow_run)
       SELECT $1, $2, $3, $4, $5, $6, $7, $8 WHERE EXISTS (SELECT FROM change_entries WHERE change_id = $1)`,
      [id, actor.workspace.id, operation, actor.userId, actor.key.id, isAssistant(actor), run, flowRun],
    );
  }
}
