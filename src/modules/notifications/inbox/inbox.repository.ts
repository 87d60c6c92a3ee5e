import { jsonOf, nullable, type Context, type DomainEvent } from '../../../core/index.js';
import { RETENTION_START, type Pruner } from '../../../platform/index.js';
import { authorJson, type Author } from '../../history/index.js';
import type { NotificationEntity } from './notification.entity.js';

type Draft = Omit<NotificationEntity, 'id' | 'workspaceId' | 'userId' | 'detail' | 'readAt'> & {
  detail?: string | null;
};

export function subjectsInInbox({ db, actor }: Context): Promise<string[]> {
  const sql = 'SELECT DISTINCT subject FROM notifications WHERE workspace_id = $1 AND user_id = $2';
  return db.values(String, sql, [actor.workspace.id, actor.userId]);
}

/** Returns who caused each event, in order. It is null where the server did. */
export function findAuthors({ db, actor }: Context, events: readonly DomainEvent[]): Promise<(Author | null)[]> {
  return db.values(
    nullable(jsonOf<Author>()),
    `SELECT ${authorJson({ workspaceId: '$1', userId: 'e.user_id', keyId: 'e.key_id', byAssistant: 'e.by_assistant' })}
     FROM unnest($2::uuid[], $3::uuid[], $4::boolean[]) WITH ORDINALITY e (user_id, key_id, by_assistant, place) ORDER BY place`,
    [
      actor.workspace.id,
      ...(['userId', 'keyId', 'byAssistant'] as const).map((name) => events.map((event) => event[name])),
    ],
  );
}

/** Adds to the actor's inbox, and returns the new ids. An event that is already there is skipped. */
export function insertNotifications({ db, actor }: Context, drafts: Draft[]): Promise<string[]> {
  return db.values(
    String,
    `INSERT INTO notifications (workspace_id, user_id, event_seq, type, subject, line, detail, path, created_at)
     SELECT $1, $2, draft.* FROM jsonb_to_recordset($3)
       AS draft ("eventSeq" bigint, type text, subject text, line text, detail text, path text, "createdAt" timestamptz)
     ON CONFLICT DO NOTHING RETURNING id`,
    [actor.workspace.id, actor.userId, JSON.stringify(drafts)],
  );
}

export function pruneReadNotifications(pruner: Pruner): void {
  pruner.deleteFrom('notifications', `read_at < ${RETENTION_START}`);
}
