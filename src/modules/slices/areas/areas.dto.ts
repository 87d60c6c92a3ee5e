import {
  boolean,
  Field,
  id,
  integer,
  line,
  list,
  Optional,
  Page,
  PageInput,
  shape,
  text,
  time,
} from '../../../core/index.js';

export const AREA_ID = id('area', 'integer');
const NAME = line(100);
const DESCRIPTION = text({ max: 5000, mayBeEmpty: true });

export class SliceCounts {
  @Field(integer()) open!: number;
  @Field(integer()) shipped!: number;
  @Field(integer()) dropped!: number;
}

export class Area {
  @Field(AREA_ID) id!: number;
  @Field(NAME) name!: string;
  @Field(text(), 'Follows the name') slug!: string;
  @Field(DESCRIPTION) description!: string;
  @Field(text(), 'Areas sort by it, byte by byte') rank!: string;
  @Field(boolean, 'An archived area keeps its cards and takes no more') archived!: boolean;
  @Field(shape(() => SliceCounts)) counts!: SliceCounts;
  @Field(time) createdAt!: string;
}

export class AreaPage extends Page {
  @Field(list(shape(() => Area))) areas!: Area[];
}

export class ListAreasInput extends PageInput {
  @Optional(boolean, 'List archived areas as well') includeArchived?: boolean;
}

export class AreaIdInput {
  @Field(AREA_ID) id!: number;
}

export class CreateAreaInput {
  @Field(NAME) name!: string;
  @Optional(DESCRIPTION, 'What belongs in it') description?: string;
}

export class UpdateAreaInput extends AreaIdInput {
  @Optional(NAME) name?: string;
  @Optional(DESCRIPTION) description?: string;
  @Optional(boolean) archived?: boolean;
  @Optional(AREA_ID, 'Move it to just after this area') afterId?: number;
  @Optional(AREA_ID, 'Move it to just before this area') beforeId?: number;
}
