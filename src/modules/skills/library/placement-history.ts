import { Injectable } from '@nestjs/common';
import { Extends, type Context } from '../../../core/index.js';
import { READ_MAP, wholeMapsIn, WRITE_MAP } from '../../boards/index.js';
import { HistoryDomain, recorded, type Entry, type Plan } from '../../history/index.js';
import { SkillBoardEntity } from './skill.entity.js';

const PLACEMENTS = recorded(SkillBoardEntity, { noun: 'skill', place: null });

/** The skills in force on a map come back when its deletion is undone. */
@Injectable()
@Extends(HistoryDomain)
export class PlacementHistory implements HistoryDomain {
  readonly tables = [PLACEMENTS];
  readonly permissions = { read: READ_MAP, write: WRITE_MAP };

  incidental(entries: readonly Entry[]): Entry[] {
    const followsMap = wholeMapsIn(entries);
    return entries.filter((entry) => entry.table === PLACEMENTS.name && followsMap(entry, entry.key.boardId));
  }

  /** The map's own undo holds its lock. */
  async lockForUndo(): Promise<void> {}

  /** Only skills that still exist. The lock passes over one that is being deleted, where the foreign key would fail. */
  async revert({ db }: Context, plan: Plan): Promise<void> {
    const rows = plan.steps(SkillBoardEntity).flatMap(({ from, row }) => (from ? [] : [row]));
    await db.run(
      `INSERT INTO skill_boards SELECT placed.* FROM unnest($1::uuid[], $2::uuid[]) placed (skill_id, board_id)
       JOIN boards ON boards.id = placed.board_id JOIN skills ON skills.id = placed.skill_id FOR KEY SHARE OF skills`,
      [rows.map(({ skillId }) => skillId), rows.map(({ boardId }) => boardId)],
    );
  }
}
