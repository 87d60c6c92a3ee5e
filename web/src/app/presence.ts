import { useEffect } from 'react';
import { request } from '~/api';
import { RecordVisitDocument } from './app.generated';

const NOTED_EVERY_MS = 60_000;

/** Tells the server that the person has the workspace in view, so that their next digest begins where this visit ends. */
export function useNotedPresence(): void {
  useEffect(() => {
    // A note that is lost only makes the next digest begin a minute earlier.
    const note = (): unknown => document.hidden || request(RecordVisitDocument, {}).catch(() => {});
    note();
    const timer = setInterval(note, NOTED_EVERY_MS);
    return () => clearInterval(timer);
  }, []);
}
