import type { Slice } from '../cards/slices.dto.js';
import type { SliceProgress } from './parts.dto.js';

/** Such as "3 of 5 shipped, 1 dropped". */
export function describeProgress({ total, shipped, dropped }: SliceProgress): string {
  return `${shipped} of ${total} shipped${dropped > 0 ? `, ${dropped} dropped` : ''}`;
}

/** Lists a card's parts in markdown, a line each. */
export function describeParts({ ref, parts, progress }: Slice): string {
  const rows = parts.map(
    (part) => `- ${part.ref} ${JSON.stringify(part.title.replaceAll(/[\s\u0085]+/g, ' '))}, ${part.stage}`,
  );
  const isCut = progress !== null && progress.total > parts.length;
  return [...rows, ...(isCut ? [`list_slices with parent ${ref} has the rest.`] : [])].join('\n');
}
