import { useEffect, useMemo } from 'react';
import { useLivePages } from '~/api';
import { AreasDocument, AssigneesDocument, type AreaFragment } from './cards.generated';

interface Pages {
  hasNextPage: boolean;
  isFetching: boolean;
  error: Error | null;
  fetchNextPage(): unknown;
  refetch(): unknown;
}

/** Every area in order, archived ones included. */
export function useAreas(): Pick<Pages, 'error' | 'refetch'> & { data: AreaFragment[] | undefined } {
  const query = useLivePages(AreasDocument, {}, ({ areas }) => areas.cursor, { topics: ['area', 'slice'] });
  useEveryPage(query);
  const data = useMemo(() => query.data?.pages.flatMap(({ areas }) => areas.areas), [query.data]);
  return { data, error: query.error, refetch: query.refetch };
}

export function useAssignees(): { email: string; name: string }[] {
  const query = useLivePages(AssigneesDocument, {}, ({ members }) => members.cursor, { topics: ['workspace', 'user'] });
  useEveryPage(query);
  return query.data?.pages.flatMap(({ members }) => members.members) ?? [];
}

export function useEveryPage({ hasNextPage, isFetching, error, fetchNextPage }: Pages, isWanted = true): void {
  useEffect(() => {
    if (isWanted && hasNextPage && !isFetching && !error) fetchNextPage();
  }, [isWanted, hasNextPage, isFetching, error, fetchNextPage]);
}
