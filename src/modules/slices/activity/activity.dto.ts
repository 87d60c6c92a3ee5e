import {
  boolean,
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
} from '../../../core/index.js';
import type { ValueOf } from '../../../core/index.js';
import { AUTHOR, type Author } from '../../history/index.js';
import { USER_ID } from '../../identity/index.js';
import {
  BY_ID_OR_REF,
  MAX_TEXT_LENGTH,
  SLICE_ID,
  SLICE_NAME,
  SliceSummary,
  SliceWriteInput,
} from '../cards/slices.dto.js';

export const ACTIVITY_ID = id('activity', 'integer');
export const ACTIVITY_KIND = choice('SliceActivityKind', ['change', 'note', 'decision', 'withdrawn']);
export type ActivityKind = ValueOf<typeof ACTIVITY_KIND>;

const BODY = text({ max: MAX_TEXT_LENGTH });

export class SliceActivity {
  @Field(ACTIVITY_ID) id!: number;
  @Field(SLICE_ID) sliceId!: number;
  @Field(ACTIVITY_KIND, '`withdrawn` is a decision that no longer holds') kind!: ActivityKind;
  @Field(BODY, 'What was written, or for a change what happened') body!: string;
  @Field(AUTHOR, 'The person and the key') actor!: Author;
  @Field(USER_ID) authorId!: string;
  @Field(text()) authorEmail!: string;
  @Field(boolean, 'Whether the author acted through an assistant key') byAssistant!: boolean;
  @Field(time) at!: string;
}

export class NewSliceActivity extends SliceActivity {
  @Field(shape(() => SliceSummary)) slice!: SliceSummary;
}

export class SliceActivityPage extends Page {
  @Field(list(shape(() => SliceActivity))) activity!: SliceActivity[];
}

export class ListActivityInput extends PageInput {
  @Field(SLICE_NAME, BY_ID_OR_REF) id!: string;
  @Optional(ACTIVITY_KIND, 'Only entries of this kind') kind?: ActivityKind;
}

export class AppendActivityInput extends SliceWriteInput {
  @Field(BODY) body!: string;
}

export class WithdrawDecisionInput extends SliceWriteInput {
  @Field(ACTIVITY_ID, "The decision's id") decision!: number;
  @Optional(line(500)) reason?: string;
}
