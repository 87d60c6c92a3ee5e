// What other modules' SQL may read of this one's tables.
import { viewOf } from '../../platform/index.js';
import { ItemLinkEntity } from './item-link.entity.js';

export const ITEM_LINKS_VIEW = viewOf(
  ItemLinkEntity,
  'workspaceId',
  'fromKind',
  'fromRef',
  'relation',
  'toKind',
  'toRef',
  'id',
  'seq',
);
