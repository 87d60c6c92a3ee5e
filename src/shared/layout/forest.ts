import type { Size } from './frame.js';

/** In a list of these, the order is the sibling order. A parent may come after its child. */
export interface LayoutNode extends Size {
  id: string;
  parentId: string | null;
}

export interface Tree extends LayoutNode {
  children: Tree[];
}

/** Nests the nodes, which must hold no cycle. A node whose parent is not among them becomes a root. */
export function buildForest(nodes: readonly LayoutNode[]): Tree[] {
  const trees = new Map<string | null, Tree>();
  for (const { id, parentId, width, height } of nodes) trees.set(id, { id, parentId, width, height, children: [] });

  const roots: Tree[] = [];
  for (const tree of trees.values()) (trees.get(tree.parentId)?.children ?? roots).push(tree);
  return roots;
}
