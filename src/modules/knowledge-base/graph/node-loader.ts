import { Injectable } from '@nestjs/common';
import { groupBy, manyForEach, oneForEach, type Context } from '../../../core/index.js';
import { CONTAINS } from '../names.js';
import { neighboursOf } from './listings.repository.js';
import type { KbNode, Neighbour } from './nodes.dto.js';
import type { ViewedNode } from './rows.js';
import { View } from './view.js';

/** Loads more about nodes that were already read, each in the branch where it was read, in one statement for each branch. */
@Injectable()
export class NodeLoader {
  whole(context: Context, nodes: readonly KbNode[]): Promise<(ViewedNode | null)[]> {
    return byBranch(context, nodes, async (view, keys) => oneForEach(keys, await view.nodes(keys), (node) => node.key));
  }

  neighbours(context: Context, nodes: readonly KbNode[], relation?: string): Promise<Neighbour[][]> {
    return byBranch(context, nodes, async (view, keys) => {
      const found = await neighboursOf(view, keys, { relation });
      return manyForEach(keys, found, ({ of }) => of).map((group) => group.map(({ link }) => link));
    });
  }

  /** Returns the children for `out`, and the parent for `in`. */
  async tree(context: Context, nodes: readonly KbNode[], direction: Neighbour['direction']): Promise<KbNode[][]> {
    const links = await this.neighbours(context, nodes, CONTAINS);
    return links.map((group) => group.filter((link) => link.direction === direction).map((link) => link.node));
  }
}

async function byBranch<T>(
  context: Context,
  nodes: readonly KbNode[],
  load: (view: View, keys: string[]) => Promise<T[]>,
): Promise<T[]> {
  const results = new Map<KbNode, T>();
  for (const [branch, group] of groupBy(nodes, (node) => node.branch)) {
    const loaded = await load(
      new View(context, branch),
      group.map((node) => node.key),
    );
    group.forEach((node, index) => results.set(node, loaded[index]!));
  }
  return nodes.map((node) => results.get(node)!);
}
