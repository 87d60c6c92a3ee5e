// What other modules' SQL may read of this one's tables.
import { viewOf } from '../../platform/index.js';
import { BlockEntity } from './blocks/block.entity.js';
import { EdgeEntity } from './edges/edge.entity.js';
import { BoardEntity } from './maps/board.entity.js';

export const BOARDS_VIEW = viewOf(BoardEntity, 'id', 'seq', 'workspaceId', 'ownerId', 'name');
export const BLOCKS_VIEW = viewOf(BlockEntity, 'id', 'boardId', 'title');
export const EDGES_VIEW = viewOf(EdgeEntity, 'source', 'target', 'kind');
