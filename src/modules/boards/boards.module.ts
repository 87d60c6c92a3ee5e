import { Module } from '@nestjs/common';
import type { ModuleApi } from '../../core/index.js';
import { IdentityModule } from '../identity/index.js';
import { ItemsModule } from '../items/index.js';
import { ReadingsModule } from '../readings/index.js';
import { SearchModule } from '../search/index.js';
import { BlockItems } from './blocks/block-items.js';
import { BlockRemover } from './blocks/block-remover.js';
import * as blockOperations from './blocks/blocks.operations.js';
import { BlocksService } from './blocks/blocks.service.js';
import { Portals } from './blocks/portals.js';
import { BoardContents } from './board-contents.js';
import { BOARD_EVENTS } from './boards.events.js';
import { BOARD_RELATIONS } from './boards.relations.js';
import { ApplyService } from './documents/apply.service.js';
import * as documentOperations from './documents/documents.operations.js';
import { ReadService } from './documents/read.service.js';
import * as edgeOperations from './edges/edges.operations.js';
import { EdgesService } from './edges/edges.service.js';
import { BoardAccess } from './maps/board-access.js';
import { BoardSubjects } from './maps/board-subjects.js';
import { boardChanged, createBoard, deleteBoard, getBoard, listBoards, updateBoard } from './maps/boards.operations.js';
import { BoardsService } from './maps/boards.service.js';
import { BlockSearch } from './search/block-search.js';
import { searchBlocks } from './search/block-search.operations.js';
import * as sharingOperations from './sharing/sharing.operations.js';
import { ShareEnder } from './sharing/share-ender.js';
import { SharingService } from './sharing/sharing.service.js';
import { Arranger } from './structure/arranger.js';
import { Inserter } from './structure/inserter.js';
import { Mover } from './structure/mover.js';
import { Snapshots } from './structure/snapshots.js';
import { arrangeBoard, insertBlock, moveBlock } from './structure/structure.operations.js';
import { MapHistory } from './undo/map-history.js';
import { MapUndo } from './undo/map-undo.js';

export const boardsApi: ModuleApi = {
  title: 'Maps',
  operations: [
    listBoards,
    getBoard,
    createBoard,
    updateBoard,
    deleteBoard,
    arrangeBoard,
    insertBlock,
    moveBlock,
    searchBlocks,
    ...[documentOperations, blockOperations, edgeOperations, sharingOperations].flatMap(Object.values),
  ],
  relations: BOARD_RELATIONS,
  watches: [boardChanged],
  events: BOARD_EVENTS,
};

@Module({
  imports: [IdentityModule, ItemsModule, ReadingsModule, SearchModule],
  providers: [
    ApplyService,
    Arranger,
    BlockItems,
    BlockRemover,
    BlockSearch,
    BlocksService,
    BoardAccess,
    BoardContents,
    BoardsService,
    BoardSubjects,
    EdgesService,
    Inserter,
    Mover,
    Portals,
    ReadService,
    ShareEnder,
    SharingService,
    Snapshots,
    MapHistory,
    MapUndo,
  ],
  exports: [ApplyService, ReadService, BoardAccess, BoardContents, BoardsService, Inserter, Portals, Snapshots],
})
export class BoardsModule {}
