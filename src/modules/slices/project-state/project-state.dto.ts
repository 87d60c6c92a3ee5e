import { Field, integer, list, Optional, ROLE, shape, text, type Role } from '../../../core/index.js';
import { Area, AREA_ID } from '../areas/areas.dto.js';
import { SliceSummary } from '../cards/slices.dto.js';
import { CARD_KEY } from '../refs/card-key.dto.js';

export const STATE_LIMITS = { areas: 200, cardsInList: 20, recentInInbox: 10 } as const;

const CARDS = list(shape(() => SliceSummary));

export class ProjectCaller {
  @Field(text()) userEmail!: string;
  @Field(ROLE) role!: Role;
  @Field(text()) workspaceSlug!: string;
  @Field(text()) workspaceName!: string;
}

export class ProjectWorkspace {
  @Field(text()) slug!: string;
  @Field(text()) name!: string;
  @Field(CARD_KEY) cardKey!: string;
  @Field(integer(), 'How many areas are not archived') areaCount!: number;
}

export class Inbox {
  @Field(integer(), 'How many open cards have no area') openCount!: number;
  @Field(CARDS, `The ${STATE_LIMITS.recentInInbox} newest of them`) recent!: SliceSummary[];
}

export class AreaState extends Area {
  @Field(CARDS, `The ${STATE_LIMITS.cardsInList} cards shipped last, latest first`) shipped!: SliceSummary[];
  @Field(CARDS, `The first ${STATE_LIMITS.cardsInList} open cards`) roadmap!: SliceSummary[];
}

export class ProjectState {
  @Field(shape(() => ProjectCaller)) caller!: ProjectCaller;
  @Field(shape(() => ProjectWorkspace)) workspace!: ProjectWorkspace;
  @Field(shape(() => Inbox)) inbox!: Inbox;
  @Field(list(shape(() => AreaState)), `The first ${STATE_LIMITS.areas} that are not archived`) areas!: AreaState[];
}

export class ProjectStateInput {
  @Optional(AREA_ID, 'Only this area') areaId?: number;
}
