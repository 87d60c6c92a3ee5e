// How the documents for assistants set people's text in a line of their own.
import { shorten } from '../../core/index.js';

/** Quoted, so that no line break or markup in it can pass for the document's own. */
export function brief(text: string, most: number): string {
  return JSON.stringify(shorten(text.replaceAll(/\s+/g, ' ').trim(), most));
}

export function toTheMinute(time: string): string {
  return `${time.slice(0, 10)} ${time.slice(11, 16)} UTC`;
}
