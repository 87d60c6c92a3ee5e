import { Injectable } from '@nestjs/common';
import { Extends, type Context, type Remainder } from '../../../core/index.js';
import { SearchService, SearchSource, type Reach } from '../../search/index.js';
import { blocksToIndex } from '../blocks/blocks.repository.js';
import { BoardAccess } from '../maps/board-access.js';
import type { BlockHits, SearchBlocksInput } from './block-search.dto.js';
import { blockSizes } from './block-sizes.repository.js';

@Injectable()
@Extends(SearchSource)
export class BlockSearch implements SearchSource {
  readonly kind = 'block';
  readonly toolset = 'maps';
  readonly load = blocksToIndex;
  readonly sizes = blockSizes;

  constructor(
    private readonly access: BoardAccess,
    private readonly index: SearchService,
  ) {}

  reach(context: Context): Promise<Reach> {
    return this.reachOf(context, { shared: true });
  }

  async search(context: Context, input: SearchBlocksInput): Promise<Remainder<BlockHits>> {
    const rest = await this.index.beginRanking(context, [await this.reachOf(context, input)], input);
    return async () => {
      const { hits, ...ranked } = await rest();
      return {
        ...ranked,
        hits: hits.map(({ ref, scope, title, snippet }) => ({ blockId: ref, boardId: scope, title, snippet })),
      };
    };
  }

  private async reachOf(
    context: Context,
    { boardId, shared }: Pick<SearchBlocksInput, 'boardId' | 'shared'>,
  ): Promise<Reach> {
    if (boardId) await this.access.read(context, { by: 'map', id: boardId, argument: 'boardId' });
    const scopes = (await this.access.visibleIds(context, { shared })).filter((id) => !boardId || id === boardId);
    const branch = await this.access.branchInReach(context);
    return { kind: 'block', scopes, only: branch ? [...branch] : undefined };
  }
}
