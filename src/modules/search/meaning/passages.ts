/** About 225 tokens of English, which with a title fits the 256 that the local model reads. */
const PASSAGE_LENGTH = 900;
/** Passages overlap, so that a sentence on a boundary is whole in one of the two. */
const OVERLAP_SHARE = 0.12;
const MAX_TITLE_LENGTH = 120;
export const MAX_PASSAGES = 100;

export interface Passage {
  start: number;
  /** It begins with the title, which says what a passage from the middle is about. */
  text: string;
}

export function cutPassages(title: string, text: string): Passage[] {
  if (text.trim() === '') return [{ start: 0, text: title }];
  const lead = title.slice(0, MAX_TITLE_LENGTH);
  const passages: Passage[] = [];
  for (let start = 0; passages.length < MAX_PASSAGES;) {
    const end = endOfPassage(text, start);
    passages.push({ start, text: `${lead}\n${text.slice(start, end)}`.toWellFormed() });
    if (end === text.length) break;
    const overlapFrom = end - Math.floor((end - start) * OVERLAP_SHARE);
    start = overlapFrom + text.slice(overlapFrom, end).search(/\s|$/);
  }
  return passages;
}

function endOfPassage(text: string, start: number): number {
  let end = start;
  // A Chinese, Japanese or Korean character is about a token by itself.
  for (let length = 0; end < text.length && length < PASSAGE_LENGTH; end++)
    length += text.charCodeAt(end) >= 0x2e80 ? 4 : 1;
  if (end === text.length) return end;
  const lastSpace = text.slice(start, end).search(/\s\S*$/);
  return lastSpace > (end - start) / 2 ? start + lastSpace : end;
}
