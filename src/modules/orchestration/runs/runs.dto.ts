import {
  choice,
  Field,
  id,
  line,
  list,
  Optional,
  Page,
  PageInput,
  shape,
  text,
  time,
  type ValueOf,
} from '../../../core/index.js';
import { USER_ID } from '../../identity/index.js';
import { BRANCH_ID, COMMIT, NODE_KEY, RUN_ID, WORK_ITEM } from '../../knowledge-base/index.js';
import { FLOW_ID, FlowIdInput, NAME } from '../flows/flows.dto.js';

export const DEFAULT_LEASE_SECONDS = 1800;
export const INSTANCE_ID = id('instance');
export const MESSAGE = text({ max: 4000 });
export const RUN_STATUS = choice('RunStatus', ['running', 'ok', 'failed', 'error']);
const OUTCOME = choice('RunOutcome', ['ok', 'failed']);

export type RunStatus = ValueOf<typeof RUN_STATUS>;

export class RunStage {
  @Field(NAME) stage!: string;
  @Field(MESSAGE) message!: string;
  @Field(time) at!: string;
}

export class Run {
  @Field(RUN_ID) id!: string;
  @Field(FLOW_ID) flow!: string;
  @Field(RUN_STATUS, '"error" is a lease that ran out, or an instance that was stopped') status!: RunStatus;
  @Field(BRANCH_ID) branch!: string;
  @Optional(WORK_ITEM) workItem!: string | null;
  @Optional(INSTANCE_ID) instance!: string | null;
  @Optional(MESSAGE) message!: string | null;
  @Optional(COMMIT) commit!: string | null;
  @Field(list(shape(() => RunStage))) stages!: RunStage[];
  @Field(list(NODE_KEY), 'What it has written') nodes!: string[];
  @Field(USER_ID) startedBy!: string;
  @Field(time) startedAt!: string;
  @Optional(time, 'While it runs: when its lease ends unless renewed') expiresAt!: string | null;
  @Optional(time) finishedAt!: string | null;
}

export class RunPage extends Page {
  @Field(list(shape(() => Run)), 'Newest first') runs!: Run[];
}

export class Briefing {
  @Field(RUN_ID) run!: string;
  @Field(BRANCH_ID) branch!: string;
  @Field(time) expiresAt!: string;
  @Field(text(), 'All that is needed to do the work, as markdown') prompt!: string;
}

export class ListRunsInput extends PageInput {
  @Optional(FLOW_ID) flow?: string;
  @Optional(RUN_STATUS) status?: RunStatus;
}

export class StartRunInput extends FlowIdInput {
  @Optional(WORK_ITEM) workItem?: string;
  @Optional(BRANCH_ID, "By default the work item's open branch, or else main") branch?: string;
  @Optional(id('claim'), 'Your claim, if you already hold the card') claim?: string;
}

export class RunIdInput {
  @Field(RUN_ID) id!: string;
}

export class ProgressInput extends RunIdInput {
  @Field(NAME, 'The stage that has begun') stage!: string;
  @Optional(line(1000)) message?: string;
}

export class FinishRunInput extends RunIdInput {
  @Optional(OUTCOME, 'Default ok') outcome: ValueOf<typeof OUTCOME> = 'ok';
  @Optional(MESSAGE, 'Required when it failed') message?: string;
  @Optional(COMMIT, "A git commit, to record on the run's branch") commit?: string;
}
