import { Injectable } from '@nestjs/common';
import { quote, Refusal } from '../../../core/index.js';
import type { Question, Questionnaire } from './questions.dto.js';

const OPTION_LETTERS = 'abcdef';

@Injectable()
export class QuestionsService {
  async compose(questions: Question[]): Promise<Questionnaire> {
    const keys = questions.map((question) => question.key);
    for (const [index, question] of questions.entries()) {
      requireAnswerable(question, `questions[${index}]`, keys.slice(0, index));
    }
    return { markdown: questions.map(toListItem).join('\n'), keys };
  }
}

function requireAnswerable({ key, kind, options }: Question, path: string, earlierKeys: string[]): void {
  if (earlierKeys.includes(key)) {
    throw new Refusal('invalid', `\`${path}.key\` repeats ${quote(key)}. Give each question its own.`);
  }
  if (kind === 'choice' && options.length === 0) {
    throw new Refusal('invalid', `\`${path}.options\` is required for a choice. Send up to 6, or make it "text".`);
  }
}

/** Options on a text question are suggestions, so they are not lettered. */
function toListItem({ question, hint, kind, options }: Question, index: number): string {
  const marker = `${index + 1}. `;
  const offered = options.map((option, place) =>
    kind === 'choice' ? `- (${OPTION_LETTERS[place]}) ${option}` : `- For example: ${option}`,
  );
  const heading = `${marker}${question}${hint ? ` (${hint})` : ''}`;
  return [heading, ...offered].join(`\n${' '.repeat(marker.length)}`);
}
