// What other modules' SQL may read of this one's tables.
import { viewOf } from '../../platform/index.js';
import { ChangeEntity, ChangeEntryEntity } from './change.entity.js';

export const CHANGES_VIEW = viewOf(ChangeEntity, 'id', 'run', 'at');
export const CHANGE_ENTRIES_VIEW = viewOf(
  ChangeEntryEntity,
  'changeId',
  'seq',
  'tableName',
  'rowKey',
  'before',
  'after',
);
