import { useEffect } from 'react';
import { useEveryPage, useLivePages } from '~/api';
import {
  EveryMapDocument,
  EveryMemberDocument,
  type ListedMemberFragment,
  type NamedMapFragment,
} from './lists.generated';

const POLL_MS = 3000;

/** For what changes without an event, such as how a delivery went. */
export function usePolling({ refetch }: { refetch(options: { cancelRefetch: boolean }): unknown }): void {
  useEffect(() => {
    const timer = setInterval(() => document.hidden || refetch({ cancelRefetch: false }), POLL_MS);
    return () => clearInterval(timer);
  }, [refetch]);
}

export function useMembers(): ListedMemberFragment[] {
  const query = useLivePages(EveryMemberDocument, {}, (page) => page.members.cursor, { topics: ['workspace'] });
  return useEveryPage(query).flatMap((page) => page.members.members);
}

export function useMaps(): NamedMapFragment[] {
  const query = useLivePages(EveryMapDocument, {}, (page) => page.boards.cursor, { topics: ['board'] });
  return useEveryPage(query).flatMap((page) => page.boards.boards);
}

export function useOwnMaps(): NamedMapFragment[] {
  return useMaps().filter(({ role }) => role === 'owner');
}
