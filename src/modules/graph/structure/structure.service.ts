import { Injectable } from '@nestjs/common';
import type { Context } from '../../../core/index.js';
import { Snapshots, type MapLink } from '../../boards/index.js';
import { rounded } from '../figures.js';
import { Network } from '../network.js';
import { nextOffsetOf, pageOf } from '../paging.js';
import type { BoardGraph, GraphEdge, GraphInput, Hub } from './structure.dto.js';

const MAX_HUBS = 10;

@Injectable()
export class StructureService {
  constructor(private readonly snapshots: Snapshots) {}

  async describe(context: Context, input: GraphInput): Promise<BoardGraph> {
    const { blocks, links } = await this.snapshots.take(context, input.id);
    const network = new Network(blocks, links);
    const isolated = network.isolated();
    const listed = input.detail === 'full' ? links : undefined;
    const pairs = (blocks.length * (blocks.length - 1)) / 2;
    return {
      blocks: blocks.length,
      links: links.length,
      islands: network.countIslands(),
      isolatedCount: isolated.length,
      isolated: pageOf(isolated, input),
      density: pairs > 0 ? rounded(links.length / pairs) : 0,
      hubs: hubsOf(network),
      edges: listed && pageOf(listed, input).map(toEdge),
      nextOffset: nextOffsetOf([isolated, listed ?? []], input),
    };
  }
}

function hubsOf(network: Network): Hub[] {
  return network.blocks
    .map(({ id, title }, place) => ({ id, title, degree: network.degreeAt(place) }))
    .filter(({ degree }) => degree > 0)
    .toSorted((a, b) => b.degree - a.degree)
    .slice(0, MAX_HUBS);
}

function toEdge({ id, source, target, kind }: MapLink): GraphEdge {
  return { id, source, target, structural: kind === 'default' };
}
