import { Field, id, integer, list, shape } from '../../../core/index.js';
import { NAME } from './types.dto.js';

export const SOURCE_ID = id('source', 'text');

export class Source {
  @Field(SOURCE_ID) id!: string;
  @Field(NAME) name!: string;
}

export class SourceList {
  @Field(list(shape(() => Source))) sources!: Source[];
}

export class ClearedSource {
  @Field(SOURCE_ID) source!: string;
  @Field(integer(), 'How many were deleted') nodes!: number;
  @Field(integer()) links!: number;
}

export class SourceInput {
  @Field(SOURCE_ID) source!: string;
}
