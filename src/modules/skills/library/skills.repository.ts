import { columnsOf, type Context, type Db } from '../../../core/index.js';
import { BOARDS_VIEW } from '../../boards/index.js';
import type { Guide } from '../guides.js';
import { SkillEntity, type SkillBoardEntity } from './skill.entity.js';
import { Skill, type ListSkillsInput, type SkillAgent, type SkillSummary } from './skills.dto.js';

const { body: _body, ...SUMMARY } = columnsOf(Skill);
const GUIDE = columnsOf(SkillEntity, 'slug', 'title', 'body');

const SUMMARY_COLUMNS = `id, slug, title, kind, length(body) AS body_length, meta, agents, version, created_at, updated_at,
  ARRAY(SELECT board_id::text FROM skill_boards WHERE skill_id = skills.id ORDER BY board_id) AS board_ids`;
const OWNED = 'workspace_id = $1 AND owner_id = $2';
const ON_BOARD = 'skills JOIN skill_boards ON skill_id = id WHERE board_id = $1';

export function ownSkillsAfter(
  { db, actor }: Context,
  { kind, detail }: ListSkillsInput,
  slug: string,
  limit: number,
): Promise<SkillSummary[]> {
  return db.rows(
    detail === 'full' ? Skill : SUMMARY,
    `SELECT ${SUMMARY_COLUMNS} ${detail === 'full' ? ', body' : ''} FROM skills
     WHERE ${OWNED} AND ($3::text IS NULL OR kind = $3) AND slug > $4 ORDER BY slug LIMIT $5`,
    [actor.workspace.id, actor.userId, kind, slug, limit],
  );
}

export function findOwnSkill({ db, actor }: Context, id: string): Promise<Skill | undefined> {
  const sql = `SELECT ${SUMMARY_COLUMNS}, body FROM skills WHERE ${OWNED} AND id = $3`;
  return db.first(Skill, sql, [actor.workspace.id, actor.userId, id]);
}

export function ownSkillsInForce({ db, actor }: Context): Promise<Guide[]> {
  return db.rows(
    GUIDE,
    `SELECT slug, title, body FROM skills
     WHERE ${OWNED} AND EXISTS (SELECT FROM skill_boards WHERE skill_id = id) ORDER BY slug`,
    [actor.workspace.id, actor.userId],
  );
}

export function slugsOnBoard(db: Db, boardId: string): Promise<string[]> {
  return db.values(String, `SELECT slug FROM ${ON_BOARD} ORDER BY slug`, [boardId]);
}

export function skillsOnBoard(db: Db, boardId: string, agent?: SkillAgent): Promise<Guide[]> {
  return db.rows(
    GUIDE,
    `SELECT slug, title, body FROM ${ON_BOARD} AND ($2::text IS NULL OR agents IS NULL OR $2 = ANY(agents)) ORDER BY slug`,
    [boardId, agent],
  );
}

export function boardsWithAtLeast(db: Db, boardIds: string[], skills: number): Promise<string[]> {
  const sql = 'SELECT board_id FROM skill_boards WHERE board_id = ANY($1) GROUP BY board_id HAVING count(*) >= $2';
  return db.values(String, sql, [boardIds, skills]);
}

/** The lock passes over a map that is being deleted, where the foreign key would fail. */
export async function placeSkill(db: Db, skillId: string, boardIds: string[]): Promise<void> {
  await db.run(
    `INSERT INTO skill_boards (skill_id, board_id) SELECT $1, id FROM ${BOARDS_VIEW} b WHERE id = ANY($2) FOR KEY SHARE`,
    [skillId, boardIds],
  );
}

/** Restores only skills that the map's owner has. The lock passes over one that is being deleted, where the foreign key would fail. */
export async function restorePlacements(db: Db, rows: SkillBoardEntity[]): Promise<void> {
  await db.run(
    `INSERT INTO skill_boards SELECT placed.* FROM unnest($1::uuid[], $2::uuid[]) placed (skill_id, board_id)
     JOIN ${BOARDS_VIEW} b ON b.id = placed.board_id JOIN skills ON skills.id = placed.skill_id AND skills.owner_id = b.owner_id
     FOR KEY SHARE OF skills`,
    [rows.map(({ skillId }) => skillId), rows.map(({ boardId }) => boardId)],
  );
}
