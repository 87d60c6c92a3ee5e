import { Injectable } from '@nestjs/common';
import { Extends, type Context } from '../../../core/index.js';
import { BoardAccess, READ_MAP, wholeMapsIn, WRITE_MAP } from '../../boards/index.js';
import { HistoryDomain, recorded, type Entry, type Plan } from '../../history/index.js';
import { TurnEntity, TurnMessageEntity } from './turn.entity.js';

const TURNS = recorded(TurnEntity, { noun: 'turn', place: null });
const MESSAGES = recorded(TurnMessageEntity, { noun: 'message', place: null });

/** A map's chat comes back when its deletion is undone. History records nothing else of a chat. */
@Injectable()
@Extends(HistoryDomain)
export class ChatHistory implements HistoryDomain {
  readonly tables = [TURNS, MESSAGES];
  readonly permissions = { read: READ_MAP, write: WRITE_MAP };

  constructor(private readonly access: BoardAccess) {}

  incidental(entries: readonly Entry[]): Entry[] {
    const followsMap = wholeMapsIn(entries);
    const turns = entries.filter((entry) => entry.table === TURNS.name && followsMap(entry, entry.before!.boardId));
    const ids = new Set(turns.map(({ key }) => key.id));
    return [...turns, ...entries.filter(({ table, key }) => table === MESSAGES.name && ids.has(key.turnId))];
  }

  /** The map's own undo holds its lock. */
  async lockForUndo(): Promise<void> {}

  async revert(context: Context, plan: Plan): Promise<void> {
    const deleted = plan.steps(TurnEntity).map(({ row }) => row);
    const maps = await this.access.visible(
      context,
      deleted.map(({ boardId }) => boardId),
    );
    const turns = deleted.filter(({ boardId }) => maps.some(({ id }) => id === boardId));
    const ids = new Set(turns.map(({ id }) => id));
    const messages = plan.steps(TurnMessageEntity).flatMap(({ row }) => (ids.has(row.turnId) ? [row] : []));
    await context.db.table(TurnEntity).insertMany(turns);
    await context.db.table(TurnMessageEntity).insertMany(messages);
  }
}
