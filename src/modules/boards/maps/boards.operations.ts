import { operation, watch } from '../../../core/index.js';
import { READ_BRANCH, READ_MAP, WRITE_ACROSS_MAPS, WRITE_MAP } from '../permissions.js';
import {
  Board,
  BoardChange,
  BoardIdInput,
  BoardPage,
  CreateBoardInput,
  ListBoardsInput,
  UpdateBoardInput,
  VersionedBoardInput,
} from './boards.dto.js';
import { BoardsService } from './boards.service.js';

export const listBoards = operation({
  name: 'boards',
  summary: 'List the maps that you can see, nested',
  route: 'GET /boards',
  permission: READ_BRANCH,
  input: ListBoardsInput,
  output: BoardPage,
  service: BoardsService,
  run: (boards, context, input) => boards.list(context, input),
});

export const getBoard = operation({
  name: 'board',
  summary: "Read a map's name and settings",
  route: 'GET /boards/{id}',
  permission: READ_BRANCH,
  input: BoardIdInput,
  output: Board,
  service: BoardsService,
  run: (boards, context, { id }) => boards.get(context, id),
});

export const createBoard = operation({
  name: 'createBoard',
  summary: 'Start an empty map',
  route: 'POST /boards',
  creates: true,
  permission: WRITE_ACROSS_MAPS,
  input: CreateBoardInput,
  output: Board,
  service: BoardsService,
  run: (boards, context, input) => boards.create(context, input),
});

export const updateBoard = operation({
  name: 'updateBoard',
  summary: 'Rename, pin or move a map that you own, or choose its shape and style',
  route: 'PATCH /boards/{id}',
  permission: WRITE_MAP,
  input: UpdateBoardInput,
  output: Board,
  service: BoardsService,
  run: (boards, context, input) => boards.update(context, input),
});

export const deleteBoard = operation({
  name: 'deleteBoard',
  summary: 'Delete a map that you own, with its blocks; its sub-maps move up a level',
  route: 'DELETE /boards/{id}',
  permission: WRITE_ACROSS_MAPS,
  input: VersionedBoardInput,
  output: Board,
  service: BoardsService,
  run: (boards, context, input) => boards.delete(context, input),
});

export const boardChanged = watch({
  name: 'boardChanged',
  summary: 'Follow the changes to a map; ends when the map is deleted or closed to you',
  permission: READ_MAP,
  input: BoardIdInput,
  output: BoardChange,
  service: BoardsService,
  requireAccess: (boards, context, { id }) => boards.get(context, id),
  families: ['board', 'block', 'edge', 'item_link'],
  matches: (event, { id }) => event.subject === `board:${id}`,
  present: (boards, context, event) => boards.describeChange(context, event),
});
