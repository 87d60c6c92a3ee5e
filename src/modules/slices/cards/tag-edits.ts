import { quote, Refusal } from '../../../core/index.js';
import { MAX_TAGS, type UpdateSliceInput } from './slices.dto.js';

export type TagEdits = Pick<UpdateSliceInput, 'addTags' | 'removeTags'>;

/** Returns the tags with some added and some removed. */
export function editTags(tags: string[], { addTags = [], removeTags = [] }: TagEdits): string[] {
  const both = addTags.find((tag) => removeTags.includes(tag));
  if (both)
    throw new Refusal('invalid', `${quote(both)} is in both \`addTags\` and \`removeTags\`. Leave it out of one.`);
  const edited = [...new Set([...tags, ...addTags])].filter((tag) => !removeTags.includes(tag));
  if (edited.length <= MAX_TAGS) return edited;
  throw new Refusal(
    'invalid',
    `\`addTags\` would give it ${edited.length} tags, and a card takes ${MAX_TAGS}. Remove some.`,
  );
}
