import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import { quote, Refusal, type Context } from '../../../core/index.js';
import { BoardAccess, noSuch } from '../../boards/index.js';
import { SkillBoardEntity } from './skill.entity.js';
import type { Skill } from './skills.dto.js';
import { boardsWithAtLeast, placeSkill } from './skills.repository.js';

/** Every skill in force goes into a delegated worker's prompt. */
const MAX_SKILLS_ON_A_MAP = 20;

/** Sets which maps a skill is in force on. The caller holds the owner's lock. */
@Injectable()
export class Placements {
  constructor(private readonly access: BoardAccess) {}

  /** Makes these the skill's only maps, and returns whether that changed anything. */
  async replace(context: Context, skill: Skill, boardIds: string[]): Promise<boolean> {
    const added = boardIds.filter((id) => !skill.boardIds.includes(id));
    const removed = skill.boardIds.filter((id) => !boardIds.includes(id));
    await this.requireOwned(context, added);
    await this.requireRoom(context, added);
    await context.db.table(SkillBoardEntity).delete({ skillId: skill.id, boardId: In(removed) });
    await placeSkill(context.db, skill.id, added);
    await this.emitChanged(context, [...added, ...removed]);
    return added.length + removed.length > 0;
  }

  /** Tells the readers of these maps that what is in force there has changed. */
  async emitChanged(context: Context, boardIds: string[]): Promise<void> {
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
    const [full] = await boardsWithAtLeast(db, boardIds, MAX_SKILLS_ON_A_MAP);
    if (!full) return;
    throw new Refusal(
      'refused',
      `\`boardIds\` has ${full}, on which ${MAX_SKILLS_ON_A_MAP} skills are already in force. Take one off it first.`,
    );
  }
}
