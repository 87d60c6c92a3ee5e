// What modules' SQL may read of the event log.
import { EVENT_COLUMNS } from './events.repository.js';

export const EVENTS_VIEW = `(SELECT ${EVENT_COLUMNS} FROM events)`;
export const PRUNED_EVENTS_VIEW = '(SELECT workspace_id, through_seq FROM pruned_events)';
