import { Injectable } from '@nestjs/common';
import { Extends, fetchLongPage, isEmpty, Refusal, type Context } from '../../../core/index.js';
import { BoardAccess, noSuch } from '../../boards/index.js';
import { SubjectKind } from '../../items/index.js';
import { READ_MAP_CHAT } from './permissions.js';
import { askToStop } from './turn-record.js';
import type { MapChatInput, Turn, TurnInput, TurnPage } from './turns.dto.js';
import { findTurn, turnsBefore, type TurnRow } from './turns.repository.js';

/** Reads and stops the turns of a place. Only the map's owner may, as only the owner may delegate there. */
@Injectable()
@Extends(SubjectKind)
export class MapChat implements SubjectKind {
  readonly name = 'map-chat';
  readonly permission = READ_MAP_CHAT;

  constructor(private readonly access: BoardAccess) {}

  async requireOwner(context: Context, boardId: string): Promise<void> {
    if (isEmpty(await this.visible(context, [boardId]))) throw noSuch('map', 'id', boardId);
  }

  async read(context: Context, input: MapChatInput): Promise<TurnPage> {
    await this.requireOwner(context, input.id);
    const { rows, cursor } = await fetchLongPage(
      input,
      Number.MAX_SAFE_INTEGER,
      ({ seq }: TurnRow) => seq,
      (before, limit) => turnsBefore(context.db, input, before, limit),
    );
    return { turns: rows.map(toTurn), cursor };
  }

  async turn({ db }: Context, id: string): Promise<Turn | undefined> {
    const row = await findTurn(db, id);
    return row && toTurn(row);
  }

  /** A turn that has ended is returned as it is, since it may have ended just as the person asked. */
  async stop(context: Context, { id }: TurnInput): Promise<Turn> {
    const turn = await this.turn(context, id);
    if (!turn || isEmpty(await this.visible(context, [turn.boardId]))) {
      throw new Refusal('not_found', "`id` is not a turn that you can reach. Take it from the map's chat.");
    }
    await askToStop(context, turn);
    return { ...turn, stopping: turn.outcome === 'running' };
  }

  async visible(context: Context, ids: string[]): Promise<Record<string, number>> {
    const owned = (await this.access.visible(context, ids)).filter(({ role }) => role === 'owner');
    return Object.fromEntries(owned.map(({ id, ownedSince }) => [id, ownedSince ? Date.parse(ownedSince) : 0]));
  }
}

function toTurn({ seq: _seq, ...turn }: TurnRow): Turn {
  if (turn.outcome !== 'failed' || turn.endedAt) return turn;
  return { ...turn, messages: [...turn.messages, { kind: 'ended', text: 'The server went down during this turn.' }] };
}
