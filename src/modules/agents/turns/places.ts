import { Injectable } from '@nestjs/common';
import { quote, Refusal, type Context } from '../../../core/index.js';
import { BoardAccess, noSuch } from '../../boards/index.js';
import type { DelegateInput } from './turns.dto.js';
import { keysCalled, overlappingTurn, type Seat } from './turns.repository.js';

/** A worker may read and write only in its place. */
export interface Place {
  boardId: string;
  boardName: string;
  /** This is the top block, or null for the whole map. */
  branchId: string | null;
  /** This is the worker's name. */
  agent: string;
  /** It is set if the call named the place by a seated key. */
  seat?: Seat;
}

@Injectable()
export class Places {
  constructor(private readonly access: BoardAccess) {}

  /** Finds the place that a call names, and refuses it while another turn works there. */
  async lockFree(context: Context, { branch, board, agent }: DelegateInput): Promise<Place> {
    const seat = agent === undefined ? undefined : await findSeat(context, agent);
    const branchId = seat?.branchId ?? branch ?? null;
    const entry = branchId
      ? ({ by: 'block', id: branchId, argument: 'branch' } as const)
      : ({ by: 'map', id: board!, argument: 'board' } as const);
    const { row } = await this.access.read(context, entry);
    if (row.role !== 'owner') throw noSuch(entry.by, entry.argument, entry.id);
    // Locks the map, so that of two calls at once the second sees the first one's turn.
    await this.access.write(context, entry);
    await requireFree(context, row.id, branchId);
    const name = seat?.name ?? (branchId ? 'branch-worker' : 'map-worker');
    return { boardId: row.id, boardName: row.name, branchId, agent: name, seat };
  }
}

export function requireOnePlace({ branch, board, agent }: DelegateInput): void {
  const named = [branch, board, agent].filter((place) => place !== undefined).length;
  if (named === 1) return;
  throw new Refusal(
    'invalid',
    `Name the place with exactly one of \`branch\`, \`board\` and \`agent\`; ${named} came.`,
  );
}

async function findSeat(context: Context, agent: string): Promise<Seat> {
  const keys = await keysCalled(context, agent);
  const [seat, ...namesakes] = keys.filter((key) => key.branchId);
  if (seat && namesakes.length === 0) return seat;
  if (seat) throw new Refusal('invalid', `Several agents are called ${quote(agent)}. Send the id of one as \`agent\`.`);
  if (keys.length > 0) {
    throw new Refusal(
      'refused',
      `${quote(agent)} is not seated on a branch. Name the place with \`branch\` or \`board\`.`,
    );
  }
  throw new Refusal(
    'not_found',
    `\`agent\` ${quote(agent)} is not an agent that you can reach. Take it from the list of agents.`,
  );
}

async function requireFree({ db }: Context, boardId: string, branchId: string | null): Promise<void> {
  const rival = await overlappingTurn(db, boardId, branchId);
  if (!rival) return;
  throw new Refusal(
    'conflict',
    `${quote(rival.agent)} has been working on this place, or one that overlaps it, since ${rival.startedAt}. Wait for that turn to end, then read the map.`,
  );
}
