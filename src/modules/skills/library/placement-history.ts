import { Injectable } from '@nestjs/common';
import { Extends, type Context } from '../../../core/index.js';
import { READ_MAP, wholeMapsIn, WRITE_MAP } from '../../boards/index.js';
import { HistoryDomain, recorded, type Entry, type Plan } from '../../history/index.js';
import { restoreInterviews } from '../scenarios/restoring.repository.js';
import { ScenarioRunEntity } from '../scenarios/scenario-run.entity.js';
import { SkillBoardEntity } from './skill.entity.js';
import { restorePlacements } from './skills.repository.js';

const PLACEMENTS = recorded(SkillBoardEntity, { noun: 'skill', place: null });
const INTERVIEWS = recorded(ScenarioRunEntity, { noun: 'interview', place: null });

/** The skills in force on a map, and its interviews, come back when its deletion is undone. */
@Injectable()
@Extends(HistoryDomain)
export class PlacementHistory implements HistoryDomain {
  readonly tables = [PLACEMENTS, INTERVIEWS];
  readonly permissions = { read: READ_MAP, write: WRITE_MAP };

  incidental(entries: readonly Entry[]): Entry[] {
    const followsMap = wholeMapsIn(entries);
    return entries.filter(
      (entry) =>
        this.tables.some(({ name }) => name === entry.table) && followsMap(entry, (entry.before ?? entry.key).boardId),
    );
  }

  /** The map's own undo holds its lock. */
  async lockForUndo(): Promise<void> {}

  async revert({ db }: Context, plan: Plan): Promise<void> {
    const rows = plan.steps(SkillBoardEntity).flatMap(({ from, row }) => (from ? [] : [row]));
    await restorePlacements(db, rows);
    await restoreInterviews(
      db,
      plan.steps(ScenarioRunEntity).flatMap(({ from, row }) => (from ? [] : [row])),
    );
  }
}
