import { Injectable } from '@nestjs/common';
import { cutPage, Extends, pageSize, resumeAfter, type Context } from '../../../core/index.js';
import { BoardAccess, noSuch } from '../../boards/index.js';
import { SubjectKind } from '../../items/index.js';
import { READ_MAP_CHAT } from './permissions.js';
import type { MapChatInput, Turn, TurnPage } from './turns.dto.js';

type TurnRow = Turn & { seq: number };

const TURNS = `
  SELECT t.id, t.seq, t.board_id, t.branch_id, t.agent, k.name AS asked_through, t.task, t.tokens, t.started_at, t.ended_at,
    coalesce(t.outcome, CASE WHEN t.alive_until > now() THEN 'running' ELSE 'failed' END) AS outcome,
    (SELECT count(*) FROM changes WHERE run = t.id) AS changed,
    (SELECT coalesce(json_agg(json_build_object('kind', kind, 'text', text) ORDER BY seq), '[]')
     FROM turn_messages WHERE turn_id = t.id) AS messages
  FROM turns t JOIN keys k ON k.id = t.key_id`;

/** The record of a place's turns. It is its owner's alone, like the right to delegate there. */
@Injectable()
@Extends(SubjectKind)
export class MapChat implements SubjectKind {
  readonly name = 'map-chat';
  readonly permission = READ_MAP_CHAT;

  constructor(private readonly access: BoardAccess) {}

  async requireOwner(context: Context, boardId: string): Promise<void> {
    if ((await this.visible(context, [boardId])).length === 0) throw noSuch('map', 'id', boardId);
  }

  async read(context: Context, input: MapChatInput): Promise<TurnPage> {
    await this.requireOwner(context, input.id);
    const [before] = resumeAfter(input, [Number.MAX_SAFE_INTEGER]);
    const found = await context.db.rows<TurnRow>(
      `${TURNS} WHERE t.board_id = $1 AND t.branch_id IS NOT DISTINCT FROM $2 AND t.seq < $3 ORDER BY t.seq DESC LIMIT $4`,
      [input.id, input.branchId, before, pageSize(input) + 1],
    );
    const { rows, cursor } = cutPage(found, input, ({ seq }) => [seq]);
    return { turns: rows.map(toTurn), cursor };
  }

  async turn({ db }: Context, id: string): Promise<Turn | undefined> {
    const row = await db.first<TurnRow>(`${TURNS} WHERE t.id = $1`, [id]);
    return row && toTurn(row);
  }

  async visible(context: Context, ids: string[]): Promise<string[]> {
    return (await this.access.visible(context, ids)).filter(({ role }) => role === 'owner').map(({ id }) => id);
  }
}

function toTurn({ seq: _seq, ...turn }: TurnRow): Turn {
  if (turn.outcome !== 'failed' || turn.endedAt) return turn;
  return { ...turn, messages: [...turn.messages, { kind: 'ended', text: 'The server went down during this turn.' }] };
}
