import { Injectable } from '@nestjs/common';
import { changedFields, cutPage, expectVersion, given, isAssistant, isEmpty, pageSize } from '../../../core/index.js';
import { NEXT_VERSION, quote, Refusal, resumeAfter, type Context, type Events } from '../../../core/index.js';
import { CATALOG_SKILLS, slugsOf } from '../guides.js';
import { emitToOwner, lockOwnSkills, ownerOf } from '../owner.js';
import { Placements } from './placements.js';
import { ASK_THE_PERSON, requireDraft, requireFitForKind, requireUnreservedSlug } from './skill-rules.js';
import { SkillEntity } from './skill.entity.js';
import type { CopyCatalogSkillInput, CreateSkillInput, ListSkillsInput, SetSkillBoardsInput } from './skills.dto.js';
import type { Skill, SkillCatalog, SkillPage, UpdateSkillInput, VersionedSkillInput } from './skills.dto.js';
import { findOwnSkill, ownSkillsAfter } from './skills.repository.js';

const MAX_SKILLS = 200;

/** Manages the skills and scenarios that a person has written. */
@Injectable()
export class SkillsService {
  constructor(private readonly placements: Placements) {}

  async list(context: Context, input: ListSkillsInput): Promise<SkillPage> {
    const [after] = resumeAfter(input, ['']);
    const found = await ownSkillsAfter(context, input, after, pageSize(input) + 1);
    const { rows, cursor } = cutPage(found, input, (skill) => [skill.slug]);
    return { skills: rows, cursor };
  }

  async get(context: Context, id: string): Promise<Skill> {
    const skill = await findOwnSkill(context, id);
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
    const skill = await this.lockSkill(context, target);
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
    await this.placements.emitChanged(context, skill.boardIds);
    return this.save(context, edited, Object.keys(changes));
  }

  async setBoards(context: Context, { boardIds, ...target }: SetSkillBoardsInput): Promise<Skill> {
    const skill = await this.lockSkill(context, target);
    if (skill.kind === 'scenario') {
      throw new Refusal('refused', '`id` is a scenario, which is never in force. Start it on a map instead.');
    }
    const hasChanged = await this.placements.replace(context, skill, boardIds);
    return hasChanged ? this.save(context, skill, ['boardIds']) : skill;
  }

  async delete(context: Context, target: VersionedSkillInput): Promise<Skill> {
    const skill = await this.lockSkill(context, target);
    // Deleting a skill takes it off its maps, which is as much the person's decision as putting it there.
    if (isAssistant(context.actor) && skill.boardIds.length > 0) {
      throw new Refusal(
        'forbidden',
        `${quote(skill.slug)} is in force, so only the person can delete it, ${ASK_THE_PERSON}.`,
      );
    }
    await context.db.table(SkillEntity).delete({ id: skill.id });
    await this.placements.emitChanged(context, skill.boardIds);
    emitToOwner(context, 'skill.deleted', eventDataOf(skill));
    return skill;
  }

  private async lockSkill(context: Context, { id, version }: VersionedSkillInput): Promise<Skill> {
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
    const row = { ...ownerOf(context), slug, kind, title, body, meta, agents };
    const skill = await this.get(context, (await context.db.table(SkillEntity).insertOne(row)).id);
    emitToOwner(context, 'skill.created', eventDataOf(skill));
    return skill;
  }

  private async save(context: Context, skill: Skill, fields: string[]): Promise<Skill> {
    emitToOwner(context, 'skill.updated', { ...eventDataOf(skill), fields });
    const { id, slug, title, body, meta, agents } = skill;
    await context.db.table(SkillEntity).update({ id }, { slug, title, body, meta, agents, ...NEXT_VERSION });
    return this.get(context, id);
  }

  private async ownSlugs(context: Context): Promise<string[]> {
    return slugsOf(
      await context.db.table(SkillEntity).find({ select: { id: true, slug: true }, where: ownerOf(context) }),
    );
  }
}

function requireFreeSlug(taken: string[], slug: string, argument: string): void {
  if (!taken.includes(slug)) return;
  throw new Refusal(
    'conflict',
    `\`${argument}\` ${quote(slug)} already names a skill or scenario of yours. Use that one, or pick another name.`,
  );
}

function eventDataOf({ id, slug, kind }: Skill): Events['skill.created'] {
  return { skillId: id, slug, kind };
}
