import { Injectable } from '@nestjs/common';
import { quote, Refusal, type Context } from '../../../core/index.js';
import { BoardAccess, noSuch } from '../../boards/index.js';
import type { Skill } from './skills.dto.js';

/** Every skill in force goes into a delegated worker's prompt. */
const MAX_SKILLS_ON_A_MAP = 20;

/** Which maps a skill is in force on. The caller holds the owner's lock. */
@Injectable()
export class Placements {
  constructor(private readonly access: BoardAccess) {}

  /** Makes these the skill's only maps, and says whether that changed anything. */
  async replace(context: Context, skill: Skill, boardIds: string[]): Promise<boolean> {
    const added = boardIds.filter((id) => !skill.boardIds.includes(id));
    const removed = skill.boardIds.filter((id) => !boardIds.includes(id));
    await this.requireOwned(context, added);
    await this.requireRoom(context, added);
    await context.db.rows('DELETE FROM skill_boards WHERE skill_id = $1 AND board_id = ANY($2)', [skill.id, removed]);
    // The lock passes over a map that is being deleted, where the foreign key would fail.
    await context.db.rows(
      'INSERT INTO skill_boards (skill_id, board_id) SELECT $1, id FROM boards WHERE id = ANY($2) FOR KEY SHARE',
      [skill.id, added],
    );
    await this.announce(context, [...added, ...removed]);
    return added.length + removed.length > 0;
  }

  /** Tells the readers of these maps that what is in force there has changed. */
  async announce(context: Context, boardIds: string[]): Promise<void> {
    for (const { id, name } of await this.access.visible(context, boardIds)) {
      context.emit({ type: 'board.skills_changed', subject: `board:${id}`, data: { boardId: id, name } });
    }
  }

  private async requireOwned(context: Context, boardIds: string[]): Promise<void> {
    const visible = new Map((await this.access.visible(context, boardIds)).map((board) => [board.id, board]));
    for (const id of boardIds) {
      const board = visible.get(id);
      if (!board) throw noSuch('map', 'boardIds', id);
      if (board.role === 'owner') continue;
      throw new Refusal(
        'forbidden',
        `\`boardIds\` has ${quote(board.name)}, whose skills only its owner chooses. Leave it out.`,
      );
    }
  }

  private async requireRoom({ db }: Context, boardIds: string[]): Promise<void> {
    const full = await db.first<{ boardId: string }>(
      'SELECT board_id FROM skill_boards WHERE board_id = ANY($1) GROUP BY board_id HAVING count(*) >= $2',
      [boardIds, MAX_SKILLS_ON_A_MAP],
    );
    if (!full) return;
    throw new Refusal(
      'refused',
      `\`boardIds\` has ${full.boardId}, on which ${MAX_SKILLS_ON_A_MAP} skills are already in force. Take one off it first.`,
    );
  }
}
