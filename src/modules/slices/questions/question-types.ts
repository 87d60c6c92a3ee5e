// What a card says of its questions. It is apart from questions.dto.ts, which builds on the card's own types.
import { Field, id, text } from '../../../core/index.js';

export const QUESTION_ID = id('question', 'integer');

/** How much of a question a card's row carries. */
export const QUESTION_OPENING = 200;

export class AwaitedAnswer {
  @Field(QUESTION_ID) id!: number;
  @Field(text(), `Its first ${QUESTION_OPENING} characters`) question!: string;
  @Field(text(), 'The email of whoever is asked') to!: string;
}
