import type { UseQueryResult } from '@tanstack/react-query';
import { useEffect } from 'react';
import { useLive, type Answer, type ApiError } from '~/api';
import { ChatNodeDocument, type ChatNodeQuery } from './chats.generated';

interface Pages {
  hasNextPage: boolean;
  isFetching: boolean;
  isError: boolean;
  data?: { pages: unknown[] };
  fetchNextPage(): unknown;
}

/** Reads a paged list to its end. */
export function useEveryPage({ hasNextPage, isFetching, isError, data, fetchNextPage }: Pages): void {
  const pagesRead = data?.pages.length;
  useEffect(() => {
    if (hasNextPage && !isFetching && !isError) fetchNextPage();
  }, [hasNextPage, isFetching, isError, pagesRead, fetchNextPage]);
}

export function useNode(
  key: string | null | undefined,
  branch: string,
  section?: string | null,
): UseQueryResult<Answer<ChatNodeQuery>, ApiError> {
  const [source, kind = '', ...id] = key?.split('/') ?? [];
  const variables = { source, kind, id: id.join('/'), branch, section };
  return useLive(ChatNodeDocument, variables, { topics: ['knowledge'], enabled: Boolean(key) });
}
