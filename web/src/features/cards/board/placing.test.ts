import { expect, test } from '@jest/globals';
import { LAST_RANK, withMoves } from './placing';

const card = (id: number, areaId = 1, rank = `a${id}`) => ({ id, areaId, rank });
const lane = [card(1), card(2), card(4)];
const isFiledHere = ({ areaId }: { areaId: number }) => areaId === 1;

test.each([
  ['before another', { card: card(4), beforeId: 1 }, [4, 1, 2]],
  ['after another', { card: card(1), afterId: 2 }, [2, 1, 4]],
  ['by its rank', { card: card(3) }, [1, 2, 3, 4]],
  ['last', { card: card(3, 1, LAST_RANK) }, [1, 2, 4, 3]],
  ['to another lane', { card: card(2, 9) }, [1, 4]],
])('a card goes %s, and stays there once the lane is read again', (_name, move, ids) => {
  const moved = withMoves(lane, [move], isFiledHere);
  expect(moved.map(({ id }) => id)).toEqual(ids);
  expect(withMoves(moved, [move], isFiledHere)).toEqual(moved);
});
