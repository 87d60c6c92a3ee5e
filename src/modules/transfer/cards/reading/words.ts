import { fieldNamed, type WordField } from '../../../slices/index.js';
import { squash } from './statuses.js';

/**
 * A spelling other than the value's own name may say more than the value does, so a reader also leaves it among the details.
 * It stays in its place there, since details in another order would count as a change to cards that were imported before.
 */
export function isKeptAsText(name: WordField, text: string): boolean {
  return text !== '' && fieldNamed(name).parse?.(squash(text)) !== squash(text);
}
