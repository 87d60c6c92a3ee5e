import { createContext, useContext, useState } from 'react';
import { queries, request, type Schema } from '~/api';
import { STAGES } from '~/features/items';
import { attempt, toast } from '~/ui';
import {
  UpdateCardDocument,
  type AreaFragment,
  type TileFragment,
  type UpdateCardMutationVariables,
} from '../cards.generated';
import { inTurn } from '../in-turn';
import { dropOnStage } from '../stage-rules';
import { LAST_RANK, type Anchor, type Move } from './placing';

export interface Moves {
  /** Shown as done until the lanes have been read again, so that no tile snaps back. */
  pending: Move<TileFragment>[];
  file(card: TileFragment, areaId: number | null, anchor?: Anchor): Promise<void>;
  toStage(card: TileFragment, stage: Schema.SliceStage, onOpen?: () => unknown): Promise<void>;
}

export const BoardContext = createContext<(Moves & { areas: AreaFragment[] }) | undefined>(undefined);
export const useBoard = (): Moves & { areas: AreaFragment[] } => useContext(BoardContext)!;

export function useMoves(): Moves {
  const [pending, setPending] = useState<Move<TileFragment>[]>([]);

  async function send(
    move: Move<TileFragment>,
    changes: Omit<UpdateCardMutationVariables, 'id'>,
  ): Promise<Schema.SliceStage | undefined> {
    setPending((all) => [...all, move]);
    const answer = await attempt(inTurn(() => request(UpdateCardDocument, { id: move.card.ref, ...changes })));
    if (answer) {
      await queries.invalidateQueries();
      // The move's own event may have started those reads afresh.
      await queries.refetchQueries({ fetchStatus: 'fetching' }, { cancelRefetch: false });
    }
    setPending((all) => all.filter((other) => other !== move));
    return answer?.updateSlice.stage;
  }

  return {
    pending,
    async file(card, areaId, anchor) {
      await send({ card: { ...card, areaId, rank: LAST_RANK }, ...anchor }, { areaId, ...anchor });
    },
    async toStage(card, stage, onOpen) {
      const outcome = dropOnStage(card, stage);
      if ('reason' in outcome) return toast(outcome.reason, onOpen && { label: 'Open', run: onOpen });
      const reached = await send({ card: { ...card, ...outcome, stage } }, outcome);
      if (!reached) return;
      const words = outcome.status === 'open' ? `reopened, at “${STAGES[reached].name}”` : outcome.status;
      const undo = (): unknown => send({ card }, { status: card.status });
      toast(`${card.ref} was ${words}.`, { label: 'Undo', run: undo });
    },
  };
}
