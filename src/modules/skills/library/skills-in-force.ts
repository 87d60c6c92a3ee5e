import { Injectable } from '@nestjs/common';
import { Extends, type Context } from '../../../core/index.js';
import { BoardAccess, BoardSkills, type OpenBoard } from '../../boards/index.js';
import type { Guide } from '../guides.js';
import type { SkillAgent } from './skills.dto.js';
import { skillsOnBoard, slugsOnBoard } from './skills.repository.js';

/** The skills in force on a map are its owner's, and whoever may read any of the map may read them. */
@Injectable()
@Extends(BoardSkills)
export class SkillsInForce implements BoardSkills {
  constructor(private readonly access: BoardAccess) {}

  slugsOn({ context, id }: OpenBoard): Promise<string[]> {
    return slugsOnBoard(context.db, id);
  }

  async forWorker(context: Context, boardId: string, agent: SkillAgent): Promise<Guide[]> {
    const { id } = await this.access.read(context, { by: 'map', id: boardId, argument: 'boardId' });
    return skillsOnBoard(context.db, id, agent);
  }
}
