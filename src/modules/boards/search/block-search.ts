import { Injectable } from '@nestjs/common';
import { Extends, type Context } from '../../../core/index.js';
import { SearchService, SearchSource, type QueryMeaning, type Reach } from '../../search/index.js';
import { blocksToIndex } from '../blocks/blocks.repository.js';
import { BoardAccess } from '../maps/board-access.js';
import type { BlockHits, SearchBlocksInput } from './block-search.dto.js';

@Injectable()
@Extends(SearchSource)
export class BlockSearch implements SearchSource {
  readonly kind = 'block';
  readonly toolset = 'maps';
  readonly load = blocksToIndex;

  constructor(
    private readonly access: BoardAccess,
    private readonly index: SearchService,
  ) {}

  reach(context: Context): Promise<Reach> {
    return this.reachOf(context, { shared: true });
  }

  meaningOf(query: string): Promise<QueryMeaning> {
    return this.index.meaningOf(query);
  }

  async search(context: Context, input: SearchBlocksInput, meaning: QueryMeaning): Promise<BlockHits> {
    const { hits, ...ranked } = await this.index.rank(context, [await this.reachOf(context, input)], {
      ...input,
      meaning,
    });
    return {
      ...ranked,
      hits: hits.map(({ ref, scope, title, snippet }) => ({ blockId: ref, boardId: scope, title, snippet })),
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
