import { shorten, storable } from '../../../core/index.js';
import { QUESTION_LIMITS, type PortableQuestion } from '../../slices/index.js';
import { isObject } from './reading/json-objects.js';
import { listOf, textOf, textsOf } from './reading/json-values.js';

/** Reads the open questions of an export. Only a file that was edited since can be past their limits, and is cut to them. */
export function questionsOf(value: unknown): PortableQuestion[] {
  const { open, length, options: most, optionLength } = QUESTION_LIMITS;
  return listOf(value)
    .map((asked) => (isObject(asked) ? asked : { question: asked }))
    .map(({ question, options }) => ({
      question: fitted(textOf(question), length),
      options: textsOf(options)
        .slice(0, most)
        .map((option) => fitted(option.replaceAll(/[\r\n]+/g, ' '), optionLength)),
    }))
    .filter(({ question }) => question !== '')
    .slice(0, open);
}

/** A cell that is not JSON is one question, as someone typed it. */
export function questionsIn(cell: string): PortableQuestion[] {
  try {
    return questionsOf(JSON.parse(cell));
  } catch {
    return questionsOf(cell);
  }
}

function fitted(text: string, most: number): string {
  const whole = storable(text).trim();
  return [...whole].length <= most ? whole : shorten(whole, most);
}
