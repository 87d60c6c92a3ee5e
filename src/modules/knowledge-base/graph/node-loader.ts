import { Injectable } from '@nestjs/common';
import { groupBy, manyForEach, oneForEach, type Context } from '../../../core/index.js';
import type { Content } from '../content/content.js';
import { CONTAINS } from '../names.js';
import { neighboursOf } from './listings.repository.js';
import type { KbNode, KbNodeDetail, Neighbour } from './nodes.dto.js';
import { View } from './view.js';

/** Loads more about nodes that were already read, each in the branch where it was read, in one statement for each branch. */
@Injectable()
export class NodeLoader {
  /** A node that was read whole keeps that content, since a second read could find a later version's. */
  async contents(context: Context, nodes: readonly KbNode[]): Promise<(Content | null)[]> {
    const lacking = nodes.filter((node) => !wasReadWhole(node));
    const loaded = await byBranch(context, lacking, async (view, keys) =>
      oneForEach(keys, await view.nodes(keys), (node) => node.key),
    );
    const stored = new Map(lacking.map((node, index) => [node, loaded[index]?.content]));
    return nodes.map((node) => (wasReadWhole(node) ? node.content : (stored.get(node) ?? null)));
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

function wasReadWhole(node: KbNode & Partial<KbNodeDetail>): node is KbNodeDetail {
  return node.content !== undefined && !node.section;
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
