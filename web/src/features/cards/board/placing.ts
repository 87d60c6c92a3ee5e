export interface Anchor {
  beforeId?: number;
  afterId?: number;
}

interface Ranked {
  id: number;
  areaId: number | null;
  rank: string;
}

/** A card as it will be, and where, once the server has taken the move. */
export interface Move<Card> extends Anchor {
  card: Card;
}

/** Sorts after every real rank. */
export const LAST_RANK = '~';

/** A lane's cards with the moves made. It gives the same list whether or not the lane has been read again since. */
export function withMoves<Card extends Ranked>(
  cards: Card[],
  moves: Move<Card>[],
  belongs: (card: Card) => boolean,
): Card[] {
  return moves.reduce((list, move) => {
    const others = list.filter(({ id }) => id !== move.card.id);
    return belongs(move.card) ? others.toSpliced(indexFor(move, others), 0, move.card) : others;
  }, cards);
}

function indexFor({ card, beforeId, afterId }: Move<Ranked>, others: Ranked[]): number {
  const anchor = others.findIndex(({ id }) => id === (beforeId ?? afterId));
  if (anchor >= 0) return beforeId === undefined ? anchor + 1 : anchor;
  const isEarlier = (other: Ranked): boolean =>
    other.areaId === card.areaId ? other.rank <= card.rank : (other.areaId ?? 0) < (card.areaId ?? 0);
  return others.findLastIndex(isEarlier) + 1;
}
