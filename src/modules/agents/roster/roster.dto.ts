import { boolean, choice, Field, id, line, list, Optional, Page, shape, type ValueOf } from '../../../core/index.js';
import { BLOCK_ID, BOARD_ID } from '../../boards/index.js';

const AGENT_KIND = choice('AgentKind', ['key', 'bot', 'connection']);

export class Agent {
  @Field(id('key'), "Its key's id") id!: string;
  @Field(line(100)) name!: string;
  @Field(AGENT_KIND) kind!: ValueOf<typeof AGENT_KIND>;
  @Field(boolean) readOnly!: boolean;
  @Optional(BOARD_ID, 'Without one, it reaches every map that you do') boardId!: string | null;
  @Optional(line(500)) boardName!: string | null;
  @Optional(BLOCK_ID, 'The block that it is seated on') branchId!: string | null;
  @Optional(line(500)) branchTitle!: string | null;
}

export class AgentPage extends Page {
  @Field(list(shape(() => Agent)), 'Oldest first') agents!: Agent[];
}
