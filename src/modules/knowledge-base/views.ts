// What other modules' SQL may read of this one's tables.
import { viewOf } from '../../platform/index.js';
import { BranchEntity } from './branches/branch.entity.js';

export const BRANCHES_VIEW = viewOf(BranchEntity, 'workspaceId', 'id', 'name', 'status');
