import { useEffect } from 'react';

interface Pages<Page> {
  data?: { pages: Page[] };
  hasNextPage: boolean;
  isFetching: boolean;
  isError: boolean;
  fetchNextPage(): unknown;
}

/** Reads a list on towards its end, for as long as more is wanted. */
export function useEveryPage<Page>(query: Pages<Page>, isWanted = true): Page[] {
  const { data, hasNextPage, isFetching, isError, fetchNextPage } = query;
  useEffect(() => {
    if (isWanted && data && hasNextPage && !isFetching && !isError) fetchNextPage();
  }, [isWanted, data, hasNextPage, isFetching, isError, fetchNextPage]);
  return data?.pages ?? [];
}
