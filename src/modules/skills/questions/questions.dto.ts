import { choice, Field, line, list, Optional, shape, text, type ValueOf } from '../../../core/index.js';

const QUESTION_KIND = choice('QuestionKind', ['text', 'choice']);

export class Question {
  @Field(line(100)) key!: string;
  @Field(line(1000)) question!: string;
  @Optional(line(1000)) hint?: string;
  @Field(QUESTION_KIND) kind!: ValueOf<typeof QUESTION_KIND>;
  @Optional(list(line(200), { max: 6 })) options: string[] = [];
}

export class AskUserInput {
  @Field(
    list(
      shape(() => Question),
      { min: 1, max: 12 },
    ),
  )
  questions!: Question[];
}

export class Questionnaire {
  @Field(text(), 'The numbered list') markdown!: string;
  @Field(list(text()), 'The key of each question, in order') keys!: string[];
}
