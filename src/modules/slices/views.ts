// What other modules' SQL may read of this one's tables.
import { viewOf } from '../../platform/index.js';
import { CardKeyEntity } from './refs/card-key.entity.js';

export const CARD_KEYS_VIEW = viewOf(CardKeyEntity, 'workspaceId', 'key', 'formerKeys');
