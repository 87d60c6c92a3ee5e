import { useEffect } from 'react';

/** Being away for longer than this ends a visit. */
const ABSENCE_MS = 30 * 60_000;
const NOTED_EVERY_MS = 60_000;

interface Presence {
  /** When the visit before this one ended. */
  previous?: number;
  latest?: number;
}

const storedAs = (workspace: string): string => `throughline.presence.${workspace}`;

function presenceIn(workspace: string): Presence {
  const { previous, latest }: Presence = JSON.parse(localStorage.getItem(storedAs(workspace)) ?? '{}');
  const now = Date.now();
  return { previous: latest && now - latest > ABSENCE_MS ? latest : previous, latest: now };
}

/** When the person last had the workspace in view in this browser, before this visit. */
export function lastVisitTo(workspace: string): string | undefined {
  const { previous } = presenceIn(workspace);
  return previous ? new Date(previous).toISOString() : undefined;
}

export function useNotedPresence(workspace: string): void {
  useEffect(() => {
    const note = (): unknown =>
      document.hidden || localStorage.setItem(storedAs(workspace), JSON.stringify(presenceIn(workspace)));
    note();
    const timer = setInterval(note, NOTED_EVERY_MS);
    return () => clearInterval(timer);
  }, [workspace]);
}
