import { choice, Field, integer, list, number, Optional, shape, text, type ValueOf } from '../../../core/index.js';
import { BLOCK_ID, BlockTitle, BOARD_ID, EDGE_ID } from '../../boards/index.js';
import { ListsInput, ListsPage } from '../paging.js';

export const MAX_SEMANTIC_PAIRS = 3;
const SIGNAL = choice('LinkSignal', ['weight', 'coEdit', 'semantic']);

export type Signal = ValueOf<typeof SIGNAL>;

export class MissingLinksInput {
  @Field(BOARD_ID) id!: string;
  @Optional(integer({ min: 1, max: 20 }), `Pairs in each section. Default 5; semantic stops at ${MAX_SEMANTIC_PAIRS}`)
  limit = 5;
  @Optional(BLOCK_ID, 'Only pairs with this block') blockId?: string;
}

export class MissingLink {
  @Field(shape(() => BlockTitle)) a!: BlockTitle;
  @Field(shape(() => BlockTitle)) b!: BlockTitle;
  @Field(number(), 'Comparable only within its section') score!: number;
}

export class MissingLinks {
  @Field(list(shape(() => MissingLink)), 'By shared neighbours, best first') structural!: MissingLink[];
  @Field(list(shape(() => MissingLink)), 'By meaning, best first') semantic!: MissingLink[];
  @Optional(text(), 'Why meaning was not measured, or not for every block') notice?: string;
}

export class EdgeSignalInput extends ListsInput {
  @Field(BOARD_ID) id!: string;
  @Field(SIGNAL) signal!: Signal;
}

export class MeasuredEdge {
  @Field(EDGE_ID) edgeId!: string;
  @Field(shape(() => BlockTitle)) source!: BlockTitle;
  @Field(shape(() => BlockTitle)) target!: BlockTitle;
  @Field(number({ min: -1 })) value!: number;
}

export class EdgeSignal extends ListsPage {
  @Field(list(shape(() => MeasuredEdge)), 'Highest first. A link that was not measured is absent')
  edges!: MeasuredEdge[];
  @Field(integer(), 'How many links were measured') total!: number;
  @Optional(text(), 'Why meaning was not measured, or not for every block') notice?: string;
}
