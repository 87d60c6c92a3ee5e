// What modules' SQL may read of the event log.

export const EVENTS_VIEW =
  '(SELECT seq, workspace_id, type, subject, data, user_id, by_assistant, change_id, at FROM events)';
export const PRUNED_EVENTS_VIEW = '(SELECT workspace_id, through_seq FROM pruned_events)';
