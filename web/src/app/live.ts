import { createClient } from 'graphql-ws';
import { useEffect, useState } from 'react';
import { queries } from '~/api';
import { EventsDocument, type EventsSubscription } from './app.generated';

/** Events that come within this long of each other share one round of reads. */
const GATHER_MS = 80;
const RETRY_MS = 1500;
/** The server does not acknowledge a subscription, so what is read this long after connecting is taken to follow it. */
const SETTLE_MS = 300;

/** Keeps the page's queries current. Answers whether the connection is down. */
export function useLiveUpdates(workspace: string): boolean {
  const [isDown, setIsDown] = useState(false);
  useEffect(() => follow(workspace, setIsDown), [workspace]);
  return isDown;
}

function follow(workspace: string, onDown: (isDown: boolean) => void): () => void {
  const heard = refresher();
  const client = createClient({
    url: `${location.origin.replace('http', 'ws')}/graphql`,
    connectionParams: { workspace },
    retryAttempts: 0,
  });
  let timer: ReturnType<typeof setTimeout>;
  let unsubscribe: () => void;
  let isOver = false;

  // Nothing is replayed after a gap: reading everything again catches up on whatever was missed.
  client.on('connected', () => {
    onDown(false);
    timer = setTimeout(() => queries.invalidateQueries(), SETTLE_MS);
  });
  function subscribe(): void {
    unsubscribe = client.subscribe<EventsSubscription>(
      { query: EventsDocument.toString() },
      { next: ({ data }) => data?.eventHappened && heard(data.eventHappened.subject), error: retry, complete: retry },
    );
  }
  function retry(): void {
    if (isOver) return;
    onDown(true);
    // The cause may be that the session has ended, which the frame's own query then finds out.
    heard('user');
    clearTimeout(timer);
    timer = setTimeout(subscribe, RETRY_MS);
  }

  subscribe();
  return () => {
    isOver = true;
    clearTimeout(timer);
    unsubscribe();
  };
}

/** One round of reads at a time, so that a stream of events cannot keep cancelling a slow read. */
function refresher(): (subject: string) => void {
  const pending = new Set<string>();
  let isBusy = false;

  async function drain(): Promise<void> {
    const subjects = [...pending];
    pending.clear();
    const isStirred = (topic: string): boolean => subjects.some((subject) => subject.startsWith(topic));
    await queries.invalidateQueries({
      predicate: ({ meta }) => (meta?.topics as string[] | undefined)?.some(isStirred) ?? true,
    });
    isBusy = pending.size > 0;
    if (isBusy) setTimeout(drain, GATHER_MS);
  }

  return (subject) => {
    pending.add(subject);
    if (!isBusy) setTimeout(drain, GATHER_MS);
    isBusy = true;
  };
}
