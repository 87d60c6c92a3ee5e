import {
  boolean,
  choice,
  Clearable,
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
import type { ValueOf } from '../../../core/index.js';
import { USER_ID } from '../../identity/index.js';
import { DESCRIPTION, NAME } from '../catalog/types.dto.js';
import { BRANCH_ID } from '../graph/nodes.dto.js';

export const WORK_ITEM = id('workItem', 'text');
export const COMMIT = line(100);
export const COMMIT_MESSAGE = text({ max: 4000 });
const BRANCH_STATUS = choice('BranchStatus', ['open', 'merged', 'abandoned']);
const GIT_BRANCH = line(255);
const GATE = 'The work to be finished before it merges: a key, or a card ref';

export type BranchStatus = ValueOf<typeof BRANCH_STATUS>;

export class Commit {
  @Field(COMMIT) commit!: string;
  @Field(COMMIT_MESSAGE) message!: string;
  @Field(time) at!: string;
}

export class ChangeCounts {
  @Field(integer()) added!: number;
  @Field(integer()) changed!: number;
  @Field(integer()) removed!: number;
  @Field(integer()) links!: number;
}

export class KbBranch {
  @Field(BRANCH_ID) id!: string;
  @Field(NAME) name!: string;
  @Field(DESCRIPTION) description!: string;
  @Field(BRANCH_STATUS) status!: BranchStatus;
  @Optional(WORK_ITEM, GATE) workItem!: string | null;
  @Optional(NAME) workItemState!: string | null;
  @Optional(boolean) workItemFinished!: boolean | null;
  @Optional(GIT_BRANCH) gitBranch!: string | null;
  @Field(list(shape(() => Commit))) commits!: Commit[];
  @Field(shape(() => ChangeCounts)) changes!: ChangeCounts;
  @Field(USER_ID) openedBy!: string;
  @Field(time) createdAt!: string;
  @Optional(time) closedAt!: string | null;
}

export class BranchPage extends Page {
  @Field(list(shape(() => KbBranch)), 'Open ones first, then newest first') branches!: KbBranch[];
}

export class ListBranchesInput extends PageInput {
  @Optional(BRANCH_STATUS) status?: BranchStatus;
  @Optional(WORK_ITEM, 'Only those that it gates: a key, or a card ref') workItem?: string;
}

export class BranchIdInput {
  @Field(BRANCH_ID) id!: string;
}

export class OpenBranchInput {
  @Field(NAME) name!: string;
  @Optional(NAME, 'By default, the name as a slug') id?: string;
  @Optional(DESCRIPTION) description?: string;
  @Optional(WORK_ITEM, GATE) workItem?: string;
  @Optional(GIT_BRANCH, "The code's branch for the same work") gitBranch?: string;
  @Optional(id('chat', 'text'), 'The code of a chat to put on it') chat?: string;
}

export class UpdateBranchInput extends BranchIdInput {
  @Optional(NAME) name?: string;
  @Optional(DESCRIPTION) description?: string;
  @Clearable(WORK_ITEM, GATE) workItem?: string | null;
  @Clearable(GIT_BRANCH) gitBranch?: string | null;
}

export class RecordCommitInput extends BranchIdInput {
  @Field(COMMIT, 'Its hash') commit!: string;
  @Optional(COMMIT_MESSAGE) message?: string;
}
