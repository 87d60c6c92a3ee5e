import type { ReactNode } from 'react';
import { bylineOf, type Signature } from '~shared/byline';
import { Time } from './time';

interface BylineProps {
  /** Null for an old record that does not say. */
  by: Signature | null;
  at: string;
  commit?: string | null;
}

/** Who did something, with which key, and when. */
export function Byline({ by, at, commit }: BylineProps): ReactNode {
  return (
    <span className="soft small">
      {by && `${bylineOf(by)} · `}
      {commit && (
        <>
          <code title={`Commit ${commit}`}>{commit.slice(0, 7)}</code> ·{' '}
        </>
      )}
      <Time at={at} />
    </span>
  );
}
