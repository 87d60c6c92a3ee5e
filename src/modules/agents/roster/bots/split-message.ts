import { head } from '../../../../core/index.js';

const MAX_MESSAGE_LENGTH = 4096;

/** Cuts text into messages that Telegram accepts: none too long, and none blank. */
export function splitMessage(text: string, limit = MAX_MESSAGE_LENGTH): string[] {
  const parts: string[] = [];
  let rest = text;
  while (rest.length > limit) {
    const end = endOfPart(head(rest, limit));
    parts.push(rest.slice(0, end));
    rest = rest.slice(end);
  }
  return [...parts, rest].filter((part) => part.trim() !== '');
}

/** Cuts after a line, or else after a word, if that keeps more than half of the text. */
function endOfPart(room: string): number {
  const boundary = ['\n', ' '].map((mark) => room.lastIndexOf(mark) + 1).find((end) => end > room.length / 2);
  return boundary ?? room.length;
}
