import { operation } from '../../../core/index.js';
import { Board, BoardIdInput } from '../maps/boards.dto.js';
import { READ_ACROSS_MAPS, SHARE } from '../permissions.js';
import { BoardMember, BoardMemberInput, BoardMemberList, SetBoardMemberInput, ShareBoardInput } from './sharing.dto.js';
import { SharingService } from './sharing.service.js';

export const listBoardMembers = operation({
  name: 'boardMembers',
  summary: 'List the people with whom a map is shared',
  route: 'GET /boards/{id}/members',
  permission: READ_ACROSS_MAPS,
  input: BoardIdInput,
  output: BoardMemberList,
  service: SharingService,
  run: (sharing, context, { id }) => sharing.list(context, id),
});

export const setBoardMember = operation({
  name: 'setBoardMember',
  summary: 'Share a map that you own with a member, or change their role on it',
  route: 'PUT /boards/{id}/members/{userId}',
  permission: SHARE,
  input: SetBoardMemberInput,
  output: BoardMember,
  service: SharingService,
  run: (sharing, context, input) => sharing.setMember(context, input),
});

export const removeBoardMember = operation({
  name: 'removeBoardMember',
  summary: 'Take someone off a map that you own, or leave one yourself',
  route: 'DELETE /boards/{id}/members/{userId}',
  permission: SHARE,
  input: BoardMemberInput,
  output: BoardMember,
  service: SharingService,
  run: (sharing, context, input) => sharing.removeMember(context, input),
});

export const shareBoard = operation({
  name: 'shareBoard',
  summary: 'Open a map that you own to the whole workspace, or close it again',
  route: 'PUT /boards/{id}/workspace-access',
  permission: SHARE,
  input: ShareBoardInput,
  output: Board,
  service: SharingService,
  run: (sharing, context, input) => sharing.shareWithWorkspace(context, input),
});
