import { choice, Field, text, time, type ValueOf } from '../../../core/index.js';
import { AUTHOR, type Author } from '../../history/index.js';
import { ACTIVITY_ID } from '../activity/activity.dto.js';
import { SLICE_ID } from '../cards/slices.dto.js';

export const HANDOVER = text({ max: 10_000 });

const HANDOVER_KIND = choice('HandoverKind', ['released', 'sent_back']);
export type HandoverKind = ValueOf<typeof HANDOVER_KIND>;

export class SliceHandover {
  @Field(SLICE_ID) sliceId!: number;
  @Field(ACTIVITY_ID, "It is also a note in the card's activity") noteId!: number;
  @Field(HANDOVER_KIND, 'Left by its holder, or by someone who rejected the work') kind!: HandoverKind;
  @Field(text()) body!: string;
  @Field(AUTHOR) author!: Author;
  @Field(time) at!: string;
}
