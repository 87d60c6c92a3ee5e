import type { ReactNode } from 'react';
import { useBeforeUnload, useBlocker, type Location } from 'react-router';
import { Dialog, Form } from '~/ui';

/** The state of a navigation that follows a save. */
export const SAVED = { isSaved: true };

/** Filtering the tree changes the address, but leaves the form up. */
function placeOf({ pathname, search }: Location): string {
  return pathname + JSON.stringify([...new URLSearchParams(search)].filter(([name]) => name !== 'q'));
}

/** Asks before unsaved work is left behind. Render it while there is some. */
export function LeaveGuard(): ReactNode {
  const blocker = useBlocker(
    ({ currentLocation, nextLocation, historyAction }) =>
      !(historyAction === 'REPLACE' && nextLocation.state?.isSaved) &&
      placeOf(currentLocation) !== placeOf(nextLocation),
  );
  useBeforeUnload((event) => event.preventDefault());
  if (blocker.state !== 'blocked') return null;
  return (
    <Dialog title="Discard your changes?" onClose={blocker.reset}>
      <Form action="Discard" isDangerous onSubmit={async () => blocker.proceed()} onCancel={blocker.reset}>
        <p>What you typed has not been saved.</p>
      </Form>
    </Dialog>
  );
}
