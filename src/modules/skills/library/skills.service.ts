import { Injectable } from '@nestjs/common';
import { changedFields, cutPage, expectVersion, given, isAssistant, isEmpty, pageSize } from '../../../core/index.js';
import { quote, Refusal, resumeAfter, type Context } from '../../../core/index.js';
import { CATALOG_SKILLS, slugsOf } from '../guides.js';
import { lockOwnSkills, OWNED, ownerOf, tellOwner } from '../owner.js';
import { Placements } from './placements.js';
import { ASK_THE_PERSON, requireDraft, requireFitForKind, requireUnreservedSlug } from './skill-rules.js';
import type { CopyCatalogSkillInput, CreateSkillInput, ListSkillsInput, SetSkillBoardsInput } from './skills.dto.js';
import type { Skill, SkillCatalog, SkillPage, SkillSummary } from './skills.dto.js';
import type { UpdateSkillInput, VersionedSkillInput } from './skills.dto.js';

const MAX_SKILLS = 200;

const SUMMARY_COLUMNS = `id, slug, title, kind, length(body) AS body_length, meta, agents, version, created_at, updated_at,
  ARRAY(SELECT board_id::text FROM skill_boards WHERE skill_id = skills.id ORDER BY board_id) AS board_ids`;

/** The skills and scenarios that a person has written. */
@Injectable()
export class SkillsService {
  constructor(private readonly placements: Placements) {}

  async list(context: Context, input: ListSkillsInput): Promise<SkillPage> {
    const found = await context.db.rows<SkillSummary>(
      `SELECT ${SUMMARY_COLUMNS} ${input.detail === 'full' ? ', body' : ''} FROM skills
       WHERE ${OWNED} AND ($3::text IS NULL OR kind = $3) AND slug > $4 ORDER BY slug LIMIT $5`,
      [...ownerOf(context), input.kind, ...resumeAfter(input, ['']), pageSize(input) + 1],
    );
    const { rows, cursor } = cutPage(found, input, (skill) => [skill.slug]);
    return { skills: rows, cursor };
  }

  async get(context: Context, id: string): Promise<Skill> {
    const sql = `SELECT ${SUMMARY_COLUMNS}, body FROM skills WHERE ${OWNED} AND id = $3`;
    const skill = await context.db.first<Skill>(sql, [...ownerOf(context), id]);
    if (skill) return skill;
    throw new Refusal(
      'not_found',
      `\`id\` ${id} is not a skill or scenario of yours. Take the id from your list of skills.`,
    );
  }

  async catalog(): Promise<SkillCatalog> {
    return { skills: CATALOG_SKILLS };
  }

  async create(context: Context, input: CreateSkillInput): Promise<Skill> {
    const { slug, kind, meta = null, agents = null } = input;
    requireUnreservedSlug(slug, 'slug', { mayShadowCatalog: kind === 'scenario' });
    requireFitForKind({ kind, meta, agents });
    return this.insert(context, input);
  }

  /** The copy is the person's own, so an upgrade of the catalog never changes what is in force. */
  async copyFromCatalog(context: Context, { slug, boardIds }: CopyCatalogSkillInput): Promise<Skill> {
    const original = CATALOG_SKILLS.find((skill) => skill.slug === slug);
    if (!original) {
      const known = slugsOf(CATALOG_SKILLS).join(', ');
      throw new Refusal('not_found', `\`slug\` ${quote(slug)} is not a skill of the catalog, which has ${known}.`);
    }
    const copy = await this.insert(context, { ...original, kind: 'skill' });
    await this.placements.replace(context, copy, boardIds);
    return this.get(context, copy.id);
  }

  async update(context: Context, { patch, onlyDraft, ...target }: UpdateSkillInput): Promise<Skill> {
    const skill = await this.open(context, target);
    if (onlyDraft || isAssistant(context.actor)) requireDraft(skill);
    if (isEmpty(given(patch))) {
      throw new Refusal('invalid', '`patch` is empty. Send any of slug, title, body, meta and agents.');
    }
    const changes = changedFields<Skill>(skill, patch);
    if (isEmpty(changes)) return skill;
    const edited = { ...skill, ...changes };
    requireFitForKind(edited, 'patch.');
    if (changes.slug) {
      requireUnreservedSlug(changes.slug, 'patch.slug');
      requireFreeSlug(await this.ownSlugs(context), changes.slug, 'patch.slug');
    }
    await this.placements.announce(context, skill.boardIds);
    return this.save(context, edited, Object.keys(changes));
  }

  async setBoards(context: Context, { boardIds, ...target }: SetSkillBoardsInput): Promise<Skill> {
    const skill = await this.open(context, target);
    if (skill.kind === 'scenario') {
      throw new Refusal('refused', '`id` is a scenario, which is never in force. Start it on a map instead.');
    }
    const hasChanged = await this.placements.replace(context, skill, boardIds);
    return hasChanged ? this.save(context, skill, ['boardIds']) : skill;
  }

  async delete(context: Context, target: VersionedSkillInput): Promise<Skill> {
    const skill = await this.open(context, target);
    // Deleting a skill takes it off its maps, which is as much the person's decision as putting it there.
    if (isAssistant(context.actor) && skill.boardIds.length > 0) {
      throw new Refusal(
        'forbidden',
        `${quote(skill.slug)} is in force, so only the person can delete it, ${ASK_THE_PERSON}.`,
      );
    }
    await context.db.rows('DELETE FROM skills WHERE id = $1', [skill.id]);
    await this.placements.announce(context, skill.boardIds);
    tellOwner(context, 'skill.deleted', nameOf(skill));
    return skill;
  }

  private async open(context: Context, { id, version }: VersionedSkillInput): Promise<Skill> {
    await lockOwnSkills(context);
    const skill = await this.get(context, id);
    expectVersion(`The ${skill.kind}`, skill.version, version);
    return skill;
  }

  private async insert(context: Context, { slug, kind, title, body, meta, agents }: CreateSkillInput): Promise<Skill> {
    await lockOwnSkills(context);
    const taken = await this.ownSlugs(context);
    requireFreeSlug(taken, slug, 'slug');
    if (taken.length >= MAX_SKILLS) {
      throw new Refusal(
        'refused',
        `You have ${MAX_SKILLS} skills and scenarios, which is the limit. Delete one first.`,
      );
    }
    const skill = await context.db.one<Skill>(
      `INSERT INTO skills (workspace_id, owner_id, slug, kind, title, body, meta, agents)
       VALUES ($1, $2, $3, $4, $5, $6, $7, $8) RETURNING ${SUMMARY_COLUMNS}, body`,
      [...ownerOf(context), slug, kind, title, body, meta, agents],
    );
    tellOwner(context, 'skill.created', nameOf(skill));
    return skill;
  }

  private save(context: Context, skill: Skill, fields: string[]): Promise<Skill> {
    tellOwner(context, 'skill.updated', { ...nameOf(skill), fields });
    return context.db.one(
      `UPDATE skills SET slug = $2, title = $3, body = $4, meta = $5, agents = $6, version = version + 1, updated_at = now()
       WHERE id = $1 RETURNING ${SUMMARY_COLUMNS}, body`,
      [skill.id, skill.slug, skill.title, skill.body, skill.meta, skill.agents],
    );
  }

  private async ownSlugs(context: Context): Promise<string[]> {
    return slugsOf(await context.db.rows(`SELECT slug FROM skills WHERE ${OWNED}`, ownerOf(context)));
  }
}

function requireFreeSlug(taken: string[], slug: string, argument: string): void {
  if (!taken.includes(slug)) return;
  throw new Refusal(
    'conflict',
    `\`${argument}\` ${quote(slug)} already names a skill or scenario of yours. Use that one, or pick another name.`,
  );
}

function nameOf({ id, slug, kind }: Skill): Record<string, unknown> {
  return { skillId: id, slug, kind };
}
