import { diffWordsWithSpace } from 'diff';
import { useMemo, type ReactNode } from 'react';

/** Past this, the two texts have too little in common for marks to help. */
const MAX_EDITS = 300;

/** A text, with the words marked that the other one lacks. */
export function NewWords({ text, other }: { text: string; other?: string }): ReactNode {
  const changes = useMemo(
    () => (other ? diffWordsWithSpace(other, text, { maxEditLength: MAX_EDITS }) : undefined),
    [text, other],
  );
  if (!changes) return text;
  return changes.map(
    ({ added, removed, value }, index) => !removed && (added ? <mark key={index}>{value}</mark> : value),
  );
}
