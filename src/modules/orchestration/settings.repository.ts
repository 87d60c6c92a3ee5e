import type { Db } from '../../core/index.js';
import { WORKSPACES_VIEW } from '../identity/index.js';

export function doPeopleDecide(db: Db, workspaceId: string): Promise<boolean> {
  return db.value(Boolean, `SELECT people_decide FROM ${WORKSPACES_VIEW} w WHERE id = $1`, [workspaceId]);
}
