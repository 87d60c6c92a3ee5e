import { structuredPatch } from 'diff';

const CONTEXT_LINES = 3;
/** Past this many differing lines, finding the shortest diff takes too long to be worth it. */
const MAX_EDITS = 2000;

/** Returns a unified diff without its file headers, or '' for equal texts. */
export function lineDiff(before: string, after: string): string {
  const [old, current] = [before, after].map((text) => text && `${text}\n`) as [string, string];
  const patch = structuredPatch('', '', old, current, '', '', { context: CONTEXT_LINES, maxEditLength: MAX_EDITS });
  if (!patch) return [...marked('-', before), ...marked('+', after)].join('\n');
  return patch.hunks
    .flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
      ...lines,
    ])
    .join('\n');
}

function marked(sign: string, text: string): string[] {
  return text ? text.split('\n').map((line) => sign + line) : [];
}
