import {
  choice,
  Clearable,
  Field,
  id,
  line,
  number,
  Optional,
  shape,
  text,
  type ValueOf,
} from '../../../core/index.js';
import { COLOR } from '../colors.js';
import { BLOCK_ID, BOARD_ID } from '../maps/boards.dto.js';

export const EDGE_ID = id('edge');
export const EDGE_KIND = choice('EdgeKind', ['default', 'goal']);
const DIRECTION = choice('Direction', ['none', 'start', 'end', 'both']);

export type EdgeKind = ValueOf<typeof EDGE_KIND>;
export type Direction = ValueOf<typeof DIRECTION>;

export class EdgeLook {
  @Clearable(line(255)) label?: string | null;
  @Clearable(COLOR) color?: string | null;
  @Optional(DIRECTION) direction?: Direction | null;
  @Clearable(number({ min: 0, max: 10 })) weight?: number | null;
}

export class EdgePatch extends EdgeLook {
  @Optional(EDGE_KIND) kind?: EdgeKind;
}

export class Edge extends EdgeLook {
  @Field(EDGE_ID) id!: string;
  @Field(BOARD_ID) boardId!: string;
  @Field(BLOCK_ID) source!: string;
  @Field(BLOCK_ID) target!: string;
  @Field(EDGE_KIND, '"default" is solid, and makes the source the parent of the target; "goal" is dashed')
  kind!: EdgeKind;
}

export class SavedEdge extends Edge {
  @Optional(text(), 'Why a link that was sent as solid was saved as dashed') notice?: string;
}

export class CreateEdgeInput extends EdgePatch {
  @Field(BLOCK_ID) sourceId!: string;
  @Field(BLOCK_ID) targetId!: string;
}

export class EdgeIdInput {
  @Field(EDGE_ID) id!: string;
}

export class UpdateEdgeInput extends EdgeIdInput {
  @Field(shape(() => EdgePatch)) patch!: EdgePatch;
}
