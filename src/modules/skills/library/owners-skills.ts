import { Injectable } from '@nestjs/common';
import { Any } from 'typeorm';
import { Extends, type Context } from '../../../core/index.js';
import { OwnersRecords } from '../../boards/index.js';
import { ScenarioRunEntity } from '../scenarios/scenario-run.entity.js';
import { SkillBoardEntity } from './skill.entity.js';

/** A person's skills and interviews leave a map that passes to someone else. */
@Injectable()
@Extends(OwnersRecords)
export class OwnersSkills implements OwnersRecords {
  async clearFrom({ db }: Context, boardIds: string[]): Promise<void> {
    await db.table(SkillBoardEntity).delete({ boardId: Any(boardIds) });
    await db.table(ScenarioRunEntity).delete({ boardId: Any(boardIds) });
  }
}
