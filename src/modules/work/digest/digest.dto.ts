import { Field, integer, line, list, Optional, shape, text, time } from '../../../core/index.js';
import { AUTHOR, type Author } from '../../history/index.js';
import { Instance } from '../../orchestration/index.js';
import { SliceQuestion, SliceSummary } from '../../slices/index.js';

export const DIGEST_LENGTH = 4000;
/** The most entries in any one list. */
export const DIGEST_ENTRIES = 20;

const CARDS = list(shape(() => SliceSummary));
const QUESTIONS = list(shape(() => SliceQuestion));

export class DigestInput {
  @Optional(line(50), 'A time, today, last_visit, or a span such as 7d. Default 24h') since?: string;
}

export class ProofTally {
  @Field(integer()) checked!: number;
  @Field(integer()) ran!: number;
  @Field(integer()) claimed!: number;
  @Field(integer()) none!: number;
}

export class AssistantWork {
  @Field(AUTHOR) assistant!: Author;
  @Field(integer(), 'Those that you may see, and that were not undone') changes!: number;
  @Field(integer(), 'How many cards they touched') cards!: number;
  @Field(integer(), 'How many nodes of knowledge') nodes!: number;
  @Field(integer(), 'How many blocks of maps') blocks!: number;
  @Field(CARDS, 'The last few cards that they touched') recent!: SliceSummary[];
  @Field(CARDS, 'The first few cards that it holds now') holding!: SliceSummary[];
  @Optional(time, 'Its last change') lastAt!: string | null;
}

/** Each list has the newest first, and its total beside it. */
export class Digest {
  @Field(text(), `All of it, within ${DIGEST_LENGTH} characters`) markdown!: string;
  @Field(time) since!: string;
  @Field(QUESTIONS, 'Open, however old; those to you first') questions!: SliceQuestion[];
  @Field(integer()) questionTotal!: number;
  @Field(QUESTIONS, 'What you or your assistants asked, and was answered since') answers!: SliceQuestion[];
  @Field(integer()) answerTotal!: number;
  @Field(CARDS, "Ready to ship and not someone else's, however old") toReview!: SliceSummary[];
  @Field(integer()) toReviewTotal!: number;
  @Field(CARDS, "Finished work that a failed check holds back, and that is not someone else's")
  failing!: SliceSummary[];
  @Field(integer()) failingTotal!: number;
  @Field(list(shape(() => Instance)), 'Started by you, and stuck or waiting for a signal') stalled!: Instance[];
  @Field(integer()) stalledTotal!: number;
  @Field(CARDS) shipped!: SliceSummary[];
  @Field(integer()) shippedTotal!: number;
  @Field(shape(() => ProofTally), 'All that shipped, by its proof') shippedOn!: ProofTally;
  @Field(list(shape(() => AssistantWork))) assistants!: AssistantWork[];
  @Field(integer()) assistantTotal!: number;
}

export type DigestData = Omit<Digest, 'markdown'>;

export class Visit {
  @Optional(time, 'When the visit before this one ended; null on the first') lastVisit!: string | null;
}
