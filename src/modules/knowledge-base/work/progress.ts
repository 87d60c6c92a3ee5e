/** Returns 0 to 1: the average of an item's children, or without any how far along its own states it is. */
export function rollUp(
  key: string,
  childrenOf: (key: string) => readonly string[],
  ownProgress: (key: string) => number,
): number {
  // Parents come before their children in this list, so walking it backwards needs no recursion.
  const inOrder = [key];
  for (const item of inOrder) inOrder.push(...childrenOf(item));
  const progress = new Map<string, number>();
  for (const item of inOrder.toReversed()) {
    const children = childrenOf(item);
    const total = children.reduce((sum, child) => sum + progress.get(child)!, 0);
    progress.set(item, children.length > 0 ? total / children.length : ownProgress(item));
  }
  return progress.get(key)!;
}
