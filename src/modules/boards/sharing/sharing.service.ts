import { Injectable } from '@nestjs/common';
import { Extends, manyForEach, Refusal, type Context } from '../../../core/index.js';
import { MemberGrants, MembersService } from '../../identity/index.js';
import { BoardAccess } from '../maps/board-access.js';
import { BoardEntity } from '../maps/board.entity.js';
import type { Board, SharedRole } from '../maps/boards.dto.js';
import { boardEvent, toBoard } from '../maps/open-board.js';
import type {
  BoardMember,
  BoardMemberInput,
  BoardMemberList,
  SetBoardMemberInput,
  ShareBoardInput,
} from './sharing.dto.js';

@Injectable()
@Extends(MemberGrants)
export class SharingService implements MemberGrants {
  constructor(
    private readonly access: BoardAccess,
    private readonly members: MembersService,
  ) {}

  async list(context: Context, id: string): Promise<BoardMemberList> {
    await this.access.read(context, { by: 'map', id });
    const [members = []] = await this.membersOf(context, [id]);
    return { members };
  }

  async membersOf(context: Context, boardIds: readonly string[]): Promise<BoardMember[][]> {
    const visible = await this.access.visible(context, boardIds);
    const rows = await context.db.rows<{ boardId: string; userId: string; role: SharedRole }>(
      'SELECT * FROM board_members WHERE board_id = ANY($1) ORDER BY user_id',
      [visible.map((board) => board.id)],
    );
    const people = await this.members.people(
      context,
      rows.map((row) => row.userId),
    );
    const entries = rows.map(({ boardId, role }, index) => ({ boardId, member: { ...people[index]!, role } }));
    return manyForEach(boardIds, entries, (entry) => entry.boardId).map((group) => group.map((entry) => entry.member));
  }

  async setMember(context: Context, { id, userId, role }: SetBoardMemberInput): Promise<BoardMember> {
    const board = await this.access.write(context, { by: 'map', id }, 'owner');
    const person = await this.members.get(context, userId);
    if (userId === board.row.ownerId)
      throw new Refusal('refused', "`userId` is the map's owner, who needs no role on it.");
    const { isNew } = await context.db.one<{ isNew: boolean }>(
      `INSERT INTO board_members (board_id, user_id, role) VALUES ($1, $2, $3)
       ON CONFLICT (board_id, user_id) DO UPDATE SET role = $3 RETURNING xmax = 0 AS is_new`,
      [id, userId, role],
    );
    board.announce(isNew ? 'board.member_added' : 'board.member_updated', { userId, role });
    return { ...person, role };
  }

  async removeMember(context: Context, { id, userId }: BoardMemberInput): Promise<BoardMember> {
    // Anyone may leave a map; only its owner may remove others.
    const board = await this.access.write(
      context,
      { by: 'map', id },
      userId === context.actor.userId ? 'viewer' : 'owner',
    );
    const removed = await context.db.first<{ role: SharedRole }>(
      'DELETE FROM board_members WHERE board_id = $1 AND user_id = $2 RETURNING role',
      [id, userId],
    );
    if (!removed) throw new Refusal('not_found', `\`userId\` ${userId} is not a member of this map. List its members.`);
    board.announce('board.member_removed', { userId });
    const [person] = await this.members.people(context, [userId]);
    return { ...person!, ...removed };
  }

  async shareWithWorkspace(context: Context, { id, role }: ShareBoardInput): Promise<Board> {
    const board = await this.access.write(context, { by: 'map', id }, 'owner');
    await context.db.orm.update(BoardEntity, { id }, { workspaceRole: role });
    await board.changed('board.shared', { role });
    return toBoard(context, { ...board.row, workspaceRole: role });
  }

  async withdrawFrom(context: Context, userId: string): Promise<void> {
    const boards = await context.db.rows<Pick<Board, 'id' | 'name'>>(
      `DELETE FROM board_members m USING boards b
       WHERE b.id = m.board_id AND b.workspace_id = $1 AND m.user_id = $2 RETURNING b.id, b.name`,
      [context.actor.workspace.id, userId],
    );
    for (const board of boards) context.emitUntyped(boardEvent(board, 'board.member_removed', { userId }));
  }
}
