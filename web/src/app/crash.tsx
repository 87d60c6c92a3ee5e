import type { ReactNode } from 'react';
import { useRouteError } from 'react-router';
import { Failure } from '~/ui';

/** Also what shows after an upgrade, when a page asks for a chunk that is no longer there. */
export function Crash(): ReactNode {
  const error = useRouteError();
  return (
    <Failure error={error instanceof Error ? error : new Error('This page failed.')} retry={() => location.reload()} />
  );
}
