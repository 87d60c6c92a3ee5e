import { useMemo } from 'react';
import { useEveryPage, useLivePages } from '~/api';
import { AreasDocument, AssigneesDocument, type AreaFragment } from './cards.generated';

/** Every area in order, archived ones included. */
export function useAreas(): { data: AreaFragment[] | undefined; error: Error | null; refetch(): unknown } {
  const query = useLivePages(AreasDocument, {}, ({ areas }) => areas.cursor, { topics: ['area', 'slice'] });
  useEveryPage(query);
  const data = useMemo(() => query.data?.pages.flatMap(({ areas }) => areas.areas), [query.data]);
  return { data, error: query.error, refetch: query.refetch };
}

export function useAssignees(): { email: string; name: string }[] {
  const query = useLivePages(AssigneesDocument, {}, ({ members }) => members.cursor, { topics: ['workspace', 'user'] });
  return useEveryPage(query).flatMap(({ members }) => members.members);
}

/** Returns a function that gives the name of a member, and the email of anyone who has left. */
export function useNames(): (email: string) => string {
  const members = useAssignees();
  return (email) => members.find((member) => member.email === email)?.name ?? email;
}
