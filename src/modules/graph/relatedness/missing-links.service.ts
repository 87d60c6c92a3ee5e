import { Injectable } from '@nestjs/common';
import type { Context, Remainder } from '../../../core/index.js';
import { Snapshots } from '../../boards/index.js';
import { Meanings } from '../../search/index.js';
import { rounded } from '../figures.js';
import { Network } from '../network.js';
import type { Pair } from './best-pairs.js';
import { byMeaning } from './close-meanings.js';
import { MAX_SEMANTIC_PAIRS, type MissingLink, type MissingLinks, type MissingLinksInput } from './relatedness.dto.js';
import { bySharedNeighbours } from './shared-neighbours.js';

@Injectable()
export class MissingLinksService {
  constructor(
    private readonly snapshots: Snapshots,
    private readonly meanings: Meanings,
  ) {}

  async find(context: Context, { id, limit, blockId }: MissingLinksInput): Promise<Remainder<MissingLinks>> {
    const map = await this.snapshots.take(context, id);
    if (blockId) map.require(blockId, 'blockId');
    const ids = map.blocks.map((block) => block.id);
    const { vectors, notice } = await this.meanings.vectorsOf(context, 'block', ids);

    return async () => {
      const network = new Network(map.blocks, map.links);
      const only = blockId ? network.placeOf(blockId) : undefined;
      const structural = bySharedNeighbours(network, limit, only);
      const semantic = vectors ? await byMeaning(network, vectors, Math.min(limit, MAX_SEMANTIC_PAIRS), only) : [];
      return { structural: withNames(network, structural), semantic: withNames(network, semantic), notice };
    };
  }
}

function withNames(network: Network, pairs: readonly Pair[]): MissingLink[] {
  return pairs.map(({ a, b, score }) => ({ a: network.nameAt(a), b: network.nameAt(b), score: rounded(score) }));
}
