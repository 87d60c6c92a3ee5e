let last: Promise<unknown> = Promise.resolve();

/** Sends writes one after another, so that cards captured or moved in a row keep the order in which that was done. */
export function inTurn<Result>(write: () => Promise<Result>): Promise<Result> {
  const turn = last.then(write);
  last = turn.catch(() => {});
  return turn;
}
