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
import { LINKED_ITEMS, type LinkedItem } from '../../items/index.js';
import { AREA_ID } from '../areas/areas.dto.js';
import { CardCode } from '../code/code.dto.js';
import { PARTS_SHOWN, SliceProgress } from '../parts/parts.dto.js';
import { COMMIT, DONE_WHEN_STATE, OVERRIDE_REASON, PROOF, SliceOverride, UnmetCheck } from '../proof/proof-types.js';
import type { DoneWhenState, Proof } from '../proof/proof-types.js';
import { AwaitedAnswer } from '../questions/question-types.js';

export const MAX_TEXT_LENGTH = 250_000;
/** Counting further would cost more than finding the page. */
export const MAX_MATCHES_COUNTED = 1000;

export const STATUS = choice('SliceStatus', ['open', 'shipped', 'dropped']);
export type Status = ValueOf<typeof STATUS>;

export const STAGE = choice('SliceStage', [
  'needs_design',
  'needs_done_when',
  'executing',
  'ready_to_ship',
  'shipped',
  'dropped',
]);
export type Stage = ValueOf<typeof STAGE>;

/** In the order in which cards are claimed. */
export const PRIORITY = choice('SlicePriority', ['urgent', 'high', 'normal', 'low']);
export type Priority = ValueOf<typeof PRIORITY>;

export const SLICE_ID = id('slice', 'integer');
export const SLICE_NAME = id('slice', 'text');
export const LONG_TEXT = text({ max: MAX_TEXT_LENGTH, mayBeEmpty: true });
const TITLE = line(500);
const TAG = line(100);
export const MAX_TAGS = 50;
const TAGS = list(TAG, { max: MAX_TAGS });
const ASSIGNEE = line(254);
const EXTERNAL_KEY = line(500);

export const TEXTS = {
  spec: 'What is to be built',
  constraints: 'Pitfalls, and what must stay true',
  doneWhen: 'What one would see once it is finished',
  evidence: 'What was seen',
} as const;

export const CLAIM_ID = id('claim');
const UNDER_CLAIM = 'Needed while it is held';

export class SliceHolder {
  @Field(line(200), 'The name of the key') agent!: string;
  @Field(ASSIGNEE, 'Whose key that is') email!: string;
  @Field(boolean, "Whether it is held by a flow's run") isRun!: boolean;
  @Field(time) expiresAt!: string;
}

/** What every view of a card has. */
export class SliceBase {
  @Field(SLICE_ID, 'Counts across the whole server') id!: number;
  @Field(text(), "The workspace's card key and the card's number there: ACME-42") ref!: string;
  @Field(TITLE) title!: string;
  @Field(STATUS, 'A decision; progress is in the stage') status!: Status;
  @Field(STAGE, 'What it needs next, worked out from its other fields') stage!: Stage;
  @Field(PROOF, "`claimed` is words; `ran`, an assistant's pass; `checked`, an integration's or a person's")
  proof!: Proof;
  @Field(PRIORITY, 'Claims go by it') priority!: Priority;
  @Field(TAGS) tags!: string[];
  @Optional(AREA_ID, 'Null while it is not filed') areaId!: number | null;
  @Optional(SLICE_ID, 'The card that it is part of') parentId!: number | null;
  @Optional(text()) parentRef!: string | null;
  @Optional(shape(() => SliceProgress), 'Of its parts; null if it has none') progress!: SliceProgress | null;
  @Field(text(), 'The cards of one area sort by it, byte by byte') rank!: string;
  @Optional(ASSIGNEE, 'An email address') assignee!: string | null;
  @Optional(USER_ID) assigneeId!: string | null;
  @Optional(EXTERNAL_KEY) externalKey!: string | null;
  @Field(integer()) version!: number;
  @Field(USER_ID) creatorId!: string;
  @Field(time) createdAt!: string;
  @Field(time) updatedAt!: string;
  @Optional(time, 'When it was shipped or dropped') closedAt!: string | null;
  @Optional(time, 'When its evidence was recorded') verifiedAt!: string | null;
  @Field(boolean, 'Whether doneWhen has changed since then') evidenceOutdated!: boolean;
  @Field(DONE_WHEN_STATE, '`agreed` if a person wrote or confirmed it; `rewritten` if an assistant changed it since')
  doneWhenState!: DoneWhenState;
  @Field(list(shape(() => UnmetCheck)), 'The checks that keep it from shipping') unmetChecks!: UnmetCheck[];
  @Field(list(text()), 'Checks that had not passed when a new head retired them. Until they do, only a person ships it')
  owedChecks!: string[];
  @Optional(text(), 'The newest commit of its git branch or pull request') head!: string | null;
  @Field(boolean, 'Whether a commit, a git branch or a pull request has named it') hasCode!: boolean;
  @Optional(shape(() => SliceOverride), 'Set if a person shipped it past a check') override!: SliceOverride | null;
  @Field(list(text()), 'The refs of the open cards that block it, or a card that it is part of') blockedBy!: string[];
  @Field(list(shape(() => AwaitedAnswer)), 'Its open questions') waitingFor!: AwaitedAnswer[];
  @Optional(shape(() => SliceHolder), 'Who has claimed it') holder!: SliceHolder | null;
}

/** A card in a list. Its long texts are left out; GraphQL loads those that a query names. */
export class SliceSummary extends SliceBase {}

/** A card without its links, which another module keeps. */
export class StoredSlice extends SliceBase {
  @Field(LONG_TEXT, TEXTS.spec) spec!: string;
  @Field(LONG_TEXT, TEXTS.constraints) constraints!: string;
  @Field(LONG_TEXT, TEXTS.doneWhen) doneWhen!: string;
  @Field(LONG_TEXT, TEXTS.evidence) evidence!: string;
  @Optional(text()) areaName!: string | null;
  @Field(integer()) decisionCount!: number;
  @Optional(integer(), 'The note in its activity that is its latest handover') handoverId!: number | null;
}

export class Slice extends StoredSlice {
  @Field(LINKED_ITEMS, 'The blocks, cards and nodes that it is linked to') links!: LinkedItem[];
  @Field(list(shape(() => SliceSummary)), `Its first ${PARTS_SHOWN} parts`) parts!: SliceSummary[];
  @Optional(shape(() => CardCode), 'Its commits, git branches and pull requests') code?: CardCode | null;
  @Optional(text(), "In the reply to a write: says that another's edit was kept, or that an open card has its title")
  notice?: string;
}

export class SlicePage extends Page {
  @Field(list(shape(() => SliceSummary))) slices!: SliceSummary[];
  @Field(integer(), 'How many cards match, over all pages') total!: number;
  @Field(boolean, `Whether more match: a list by query or ready counts to ${MAX_MATCHES_COUNTED}`)
  totalCapped!: boolean;
}

export class SliceChange {
  @Field(text(), 'The event, such as slice.shipped') type!: string;
  @Field(shape(() => Slice), 'The card as it is now') slice!: Slice;
}

export class ListSlicesInput extends PageInput {
  @Clearable(AREA_ID, 'One area; empty or null is the Inbox: no area, and by default only open cards') areaId?:
    | number
    | null;
  @Optional(STATUS) status?: Status;
  @Optional(STAGE) stage?: Stage;
  @Optional(PRIORITY) priority?: Priority;
  @Optional(boolean, 'Whether claim_slice could hand it to you') ready?: boolean;
  @Optional(boolean, 'Whether someone has claimed it') held?: boolean;
  @Optional(TAG) tag?: string;
  @Optional(SLICE_NAME, 'Only its parts') parent?: string;
  @Optional(line(500), 'A ref, or words that the title or spec has') query?: string;
  @Optional(ASSIGNEE, '"me" or an email') assignee?: string;
  @Optional(EXTERNAL_KEY) externalKey?: string;
}

export const BY_ID_OR_REF = 'An id, or a ref such as ACME-42';

export class SliceNameInput {
  @Field(SLICE_NAME, BY_ID_OR_REF) id!: string;
}

export class SliceWriteInput extends SliceNameInput {
  @Optional(integer(), 'Refuse if the card is no longer at this version') version?: number;
  @Optional(CLAIM_ID, UNDER_CLAIM) claim?: string;
}

export class CreateSliceInput {
  @Field(TITLE) title!: string;
  @Optional(AREA_ID, "Default: your repository's, else the Inbox") areaId?: number;
  @Optional(LONG_TEXT, TEXTS.spec) spec?: string;
  @Optional(LONG_TEXT, TEXTS.constraints) constraints?: string;
  @Optional(LONG_TEXT, TEXTS.doneWhen) doneWhen?: string;
  @Optional(STATUS, 'Default open') status?: Status;
  @Optional(PRIORITY, 'Default normal. Claims go by it') priority?: Priority;
  @Optional(TAGS) tags?: string[];
  @Optional(ASSIGNEE, '"me" or an email') assignee?: string;
  @Optional(SLICE_NAME, 'The card that it is part of') parent?: string;
  @Optional(list(SLICE_NAME, { max: 100 }), 'The cards that it waits for') blockedBy?: string[];
  @Optional(EXTERNAL_KEY, 'Your own key: a repeat updates that card and makes no second one') externalKey?: string;
  @Optional(SLICE_ID, 'Rank it after this card of the same area') afterId?: number;
  @Optional(SLICE_ID, 'Or before this one') beforeId?: number;
  @Optional(CLAIM_ID, 'For a repeat, while that card is held') claim?: string;
}

export class UpdateSliceInput extends SliceWriteInput {
  @Optional(TITLE) title?: string;
  @Optional(LONG_TEXT) spec?: string;
  @Optional(LONG_TEXT) constraints?: string;
  @Optional(LONG_TEXT) doneWhen?: string;
  @Clearable(AREA_ID, 'Files it; null returns it to the Inbox') areaId?: number | null;
  @Optional(STATUS, 'Shipping needs evidence') status?: Status;
  @Optional(OVERRIDE_REASON, 'People only: why it ships past a check') override?: string;
  @Optional(boolean, "People only: accept an assistant's rewrite") confirmDoneWhen?: boolean;
  @Optional(PRIORITY) priority?: Priority;
  @Optional(TAGS, 'Replaces all its tags') tags?: string[];
  @Optional(TAGS) addTags?: string[];
  @Optional(TAGS) removeTags?: string[];
  @Clearable(SLICE_NAME, 'The card that it is part of') parent?: string | null;
  @Clearable(ASSIGNEE, '"me" or an email; null is nobody') assignee?: string | null;
  @Optional(SLICE_ID, 'Rank it after this card of the same area') afterId?: number;
  @Optional(SLICE_ID, 'Or before this one') beforeId?: number;
}

export class RecordVerificationInput extends SliceWriteInput {
  @Field(LONG_TEXT, 'What you saw; "" withdraws it') evidence!: string;
  @Optional(COMMIT, 'The commit that you saw it on') commit?: string;
}

export class WatchSlicesInput {
  @Optional(SLICE_ID, 'Only this card') id?: number;
}
