import { Injectable } from '@nestjs/common';
import { Extends, type Context } from '../../../core/index.js';
import { BoardAccess, BoardSkills, type OpenBoard } from '../../boards/index.js';
import { slugsOf, type Guide } from '../guides.js';
import { OWNED, ownerOf } from '../owner.js';
import type { SkillAgent } from './skills.dto.js';

const ON_BOARD = 'skills JOIN skill_boards ON skill_id = id WHERE board_id = $1';

/** The skills in force on a map are its owner's, and whoever may read any of the map may read them. */
@Injectable()
@Extends(BoardSkills)
export class SkillsInForce implements BoardSkills {
  constructor(private readonly access: BoardAccess) {}

  async slugsOn({ context, id }: OpenBoard): Promise<string[]> {
    return slugsOf(await context.db.rows(`SELECT slug FROM ${ON_BOARD} ORDER BY slug`, [id]));
  }

  async forWorker(context: Context, boardId: string, agent: SkillAgent): Promise<Guide[]> {
    return this.on(await this.access.read(context, { by: 'map', id: boardId, argument: 'boardId' }), agent);
  }

  on({ context, id }: OpenBoard, agent?: SkillAgent): Promise<Guide[]> {
    return context.db.rows(
      `SELECT slug, title, body FROM ${ON_BOARD} AND ($2::text IS NULL OR agents IS NULL OR $2 = ANY(agents)) ORDER BY slug`,
      [id, agent],
    );
  }

  /** The actor's own skills that are in force on some map. Not for a narrowed key, which may not know of other maps. */
  anywhere(context: Context): Promise<Guide[]> {
    return context.db.rows(
      `SELECT slug, title, body FROM skills
       WHERE ${OWNED} AND EXISTS (SELECT FROM skill_boards WHERE skill_id = id) ORDER BY slug`,
      ownerOf(context),
    );
  }
}
