import { useLivePages } from '~/api';
import { MapTreeDocument, type ListedMapFragment, type MapTreeQuery } from './list.generated';

export interface MapRow {
  map: ListedMapFragment;
  /** The maps above it, from the top. */
  above: ListedMapFragment[];
}

/** The maps of every level, in reading order. */
export function useMapTree(filter: { search?: string; shared?: boolean }): {
  query: ReturnType<typeof useLivePages<MapTreeQuery, object>>;
  rows: MapRow[];
} {
  const query = useLivePages(MapTreeDocument, filter, ({ boards }) => boards.cursor, {
    topics: ['board'],
    keepPrevious: true,
  });
  return { query, rows: inReadingOrder(query.data?.pages.flatMap(({ boards }) => boards.boards) ?? []) };
}

/** A map whose parent is not among them stands at the top. */
function inReadingOrder(maps: ListedMapFragment[]): MapRow[] {
  const ids = new Set<string | null>(maps.map(({ id }) => id));
  const childrenOf = Map.groupBy(maps, ({ parentBoardId }) => (ids.has(parentBoardId) ? parentBoardId : null));
  const below = (above: ListedMapFragment[]): MapRow[] =>
    (childrenOf.get(above.at(-1)?.id ?? null) ?? []).flatMap((map) => [{ map, above }, ...below([...above, map])]);
  return below([]);
}
