import { boolean, choice, Field, integer, line, list, Optional, Page, PageInput } from '../../../core/index.js';
import { shape, text, time, type ValueOf } from '../../../core/index.js';
import { AUTHOR, type Author } from '../../history/index.js';
import { USER_ID } from '../../identity/index.js';
import { ACTIVITY_ID } from '../activity/activity.dto.js';
import { BY_ID_OR_REF, CLAIM_ID, SLICE_ID, SLICE_NAME } from '../cards/slices.dto.js';
import { QUESTION_ID } from './question-types.js';

/** Every row of a card lists its open questions, so they must stay few. */
export const QUESTION_LIMITS = { open: 10, length: 4000, options: 10, optionLength: 500 };

const QUESTION_STATUS = choice('QuestionStatus', ['open', 'answered', 'withdrawn', 'lapsed']);
export type QuestionStatus = ValueOf<typeof QUESTION_STATUS>;

const QUESTION = text({ max: QUESTION_LIMITS.length });
const OPTIONS = list(line(QUESTION_LIMITS.optionLength), { max: QUESTION_LIMITS.options });
const ANSWER = text({ max: 10_000 });
const MEMBER = line(254);

export class SliceQuestion {
  @Field(QUESTION_ID) id!: number;
  @Field(SLICE_ID) sliceId!: number;
  @Field(text(), "Its card's ref") ref!: string;
  @Field(text(), "Its card's title") title!: string;
  @Field(QUESTION) question!: string;
  @Field(OPTIONS, 'Suggested answers. Any other may be given') options!: string[];
  @Field(QUESTION_STATUS, '`lapsed` is unanswered on a closed card, and is open again if that reopens')
  status!: QuestionStatus;
  @Field(MEMBER, 'The email of whoever is asked. Any editor may answer') to!: string;
  @Field(USER_ID) toId!: string;
  @Field(AUTHOR) askedBy!: Author;
  @Field(time) askedAt!: string;
  @Optional(ANSWER) answer!: string | null;
  @Field(boolean, 'Whether the answer came through an assistant') relayed!: boolean;
  @Optional(ACTIVITY_ID, 'The decision that the question and its answer became') decisionId!: number | null;
  @Optional(AUTHOR, 'Who answered or withdrew it') closedBy!: Author | null;
  @Optional(time) closedAt!: string | null;
}

export class SliceQuestionPage extends Page {
  @Field(list(shape(() => SliceQuestion))) questions!: SliceQuestion[];
  @Field(integer(), 'How many match, over all pages') total!: number;
}

export class ListQuestionsInput extends PageInput {
  @Optional(QUESTION_STATUS, 'Default open') status?: QuestionStatus;
  @Optional(SLICE_NAME, BY_ID_OR_REF) slice?: string;
  @Optional(MEMBER, '"me" or an email') to?: string;
}

export class RaiseQuestionInput {
  @Field(SLICE_NAME, BY_ID_OR_REF) id!: string;
  @Field(QUESTION) question!: string;
  @Optional(OPTIONS, 'Suggested answers') options?: string[];
  @Optional(MEMBER, 'An email; by default the assignee, else your person') to?: string;
  @Optional(CLAIM_ID) claim?: string;
}

export class QuestionIdInput {
  @Field(QUESTION_ID) id!: number;
}

export class AnswerQuestionInput extends QuestionIdInput {
  @Field(ANSWER) answer!: string;
}

export class WithdrawQuestionInput extends QuestionIdInput {
  @Optional(line(500)) reason?: string;
}
