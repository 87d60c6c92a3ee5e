import type { UseQueryResult } from '@tanstack/react-query';
import { useLive, type Answer, type ApiError } from '~/api';
import { ChatNodeDocument, type ChatNodeQuery } from './chats.generated';

export function useNode(
  key: string | null | undefined,
  branch: string,
  section?: string | null,
): UseQueryResult<Answer<ChatNodeQuery>, ApiError> {
  const [source, kind = '', ...id] = key?.split('/') ?? [];
  const variables = { source, kind, id: id.join('/'), branch, section };
  return useLive(ChatNodeDocument, variables, { topics: ['knowledge'], enabled: Boolean(key) });
}
