import { columnsOf, jsonOf, selectList, type Db } from '../../../core/index.js';
import { EdgeEntity, LINK_FIELDS } from './edge.entity.js';

export type MapLink = Omit<EdgeEntity, 'boardId'>;

const LINK = columnsOf(EdgeEntity, 'id', 'boardId', ...LINK_FIELDS);

function selectLinks(db: Db, condition: string, ...lists: (readonly string[])[]): Promise<EdgeEntity[]> {
  const parameters = lists.map((ids) => [...new Set(ids)]);
  return db.rows(LINK, `SELECT ${selectList(LINK)} FROM edges WHERE ${condition} ORDER BY seq`, parameters);
}

export function linksOnBoards(db: Db, boardIds: readonly string[]): Promise<EdgeEntity[]> {
  return selectLinks(db, 'board_id = ANY($1)', boardIds);
}

/** Returns the links with an end in `at`, and those with both ends in `among`. */
export function linksAt(db: Db, at: readonly string[], among: readonly string[] = []): Promise<EdgeEntity[]> {
  return selectLinks(db, 'source = ANY($1) OR target = ANY($1) OR source = ANY($2) AND target = ANY($2)', at, among);
}

/** Returns the blocks' dashed links and the links from their parents. */
export function linksOfPage(db: Db, blockIds: readonly string[]): Promise<EdgeEntity[]> {
  return selectLinks(db, `target = ANY($1) OR source = ANY($1) AND kind = 'goal'`, blockIds);
}

/** Reads the links as one JSON value, which is quicker to parse than thousands of rows. */
export function linksOfWholeMap(db: Db, boardId: string): Promise<MapLink[]> {
  return db.value(
    jsonOf<MapLink[]>(),
    `SELECT coalesce(json_agg(link), '[]') FROM (SELECT id, ${LINK_FIELDS} FROM edges WHERE board_id = $1 ORDER BY seq) link`,
    [boardId],
  );
}
