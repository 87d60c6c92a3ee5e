import { boolean, choice, Field, integer, list, number, Optional, shape, type ValueOf } from '../../../core/index.js';
import { BLOCK_ID, BlockTitle, BOARD_ID, EDGE_ID } from '../../boards/index.js';
import { ListsInput, ListsPage } from '../paging.js';

const DETAIL = choice('GraphDetail', ['summary', 'full']);

export class GraphInput extends ListsInput {
  @Field(BOARD_ID) id!: string;
  @Optional(DETAIL, '"full" adds the links, with their ids') detail: ValueOf<typeof DETAIL> = 'summary';
}

export class Hub extends BlockTitle {
  @Field(integer(), 'How many links it has') degree!: number;
}

export class GraphEdge {
  @Field(EDGE_ID) id!: string;
  @Field(BLOCK_ID) source!: string;
  @Field(BLOCK_ID) target!: string;
  @Field(boolean, 'Whether it makes the source the parent of the target') structural!: boolean;
}

export class BoardGraph extends ListsPage {
  @Field(integer()) blocks!: number;
  @Field(integer()) links!: number;
  @Field(integer(), 'Groups with no link between them. An isolated block is one') islands!: number;
  @Field(integer()) isolatedCount!: number;
  @Field(list(shape(() => BlockTitle)), 'Blocks without a link') isolated!: BlockTitle[];
  @Field(number({ max: 1 }), 'The share of all pairs of blocks that are linked') density!: number;
  @Field(list(shape(() => Hub)), 'The most linked blocks') hubs!: Hub[];
  @Optional(list(shape(() => GraphEdge))) edges?: GraphEdge[];
}
