import { count, quote, Refusal } from '../../../core/index.js';
import { CATALOG_SCENARIOS, CATALOG_SKILLS, RULEBOOK, slugsOf } from '../guides.js';
import type { Skill, SkillMeta } from './skills.dto.js';

const SECTIONS = slugsOf(RULEBOOK);
const CATALOG = slugsOf([...CATALOG_SKILLS, ...CATALOG_SCENARIOS]);

export const ASK_THE_PERSON = 'in the app (Settings → Skills), or over REST or GraphQL with a full key';

/** A new scenario may take a slug of the catalog's, and then replaces that one for its owner. */
export function requireUnreservedSlug(slug: string, argument: string, { mayShadowCatalog = false } = {}): void {
  const isCatalogs = !mayShadowCatalog && CATALOG.includes(slug);
  if (!isCatalogs && !SECTIONS.includes(slug)) return;
  const holder = isCatalogs ? 'an entry of the shared catalog' : 'a section of the rulebook';
  throw new Refusal('conflict', `\`${argument}\` ${quote(slug)} already names ${holder}. Pick another.`);
}

/** Checks that `meta` and `agents` suit the kind. `path` is what precedes their names in the input. */
export function requireFitForKind({ kind, meta, agents }: Pick<Skill, 'kind' | 'meta' | 'agents'>, path = ''): void {
  const fault = (kind === 'scenario' ? faultOfScenario(meta, agents) : faultOfSkill(meta)) ?? faultOfUses(meta);
  if (fault) throw new Refusal('invalid', `\`${path}${fault.field}\` ${fault.sentence}`);
}

/** A draft is a skill on no map. Anything else steers assistants, and so is not theirs to rewrite. */
export function requireDraft({ slug, kind, boardIds }: Skill): void {
  if (kind === 'skill' && boardIds.length === 0) return;
  const status = kind === 'scenario' ? 'a scenario' : `in force on ${count(boardIds.length, 'map')}`;
  throw new Refusal(
    'forbidden',
    `${quote(slug)} is ${status}, so only the person can change it, ${ASK_THE_PERSON}. To propose a change, create a new ${kind}.`,
  );
}

type Fault = { field: string; sentence: string } | undefined;

function faultOfSkill(meta: SkillMeta | null): Fault {
  if (!meta?.collect?.length) return undefined;
  return {
    field: 'meta.collect',
    sentence: 'is only for scenarios. Leave it out, or create one with `kind` "scenario".',
  };
}

function faultOfScenario(meta: SkillMeta | null, agents: Skill['agents']): Fault {
  const { collect = [], estimatedSteps } = meta ?? {};
  if (agents) return { field: 'agents', sentence: 'cannot limit a scenario. Leave it out.' };
  if (collect.length === 0) {
    return { field: 'meta.collect', sentence: 'must have at least one key for a scenario, such as ["goal"].' };
  }
  const repeated = collect.find((key, index) => collect.indexOf(key) < index);
  if (repeated) return { field: 'meta.collect', sentence: `has ${quote(repeated)} twice. Name each key once.` };
  if (estimatedSteps) return undefined;
  return { field: 'meta.estimatedSteps', sentence: 'is required for a scenario. Say how many turns it should take.' };
}

function faultOfUses(meta: SkillMeta | null): Fault {
  const unknown = meta?.uses?.find((section) => !SECTIONS.includes(section));
  if (unknown === undefined) return undefined;
  return { field: 'meta.uses', sentence: `has ${quote(unknown)}. The rulebook's sections are ${SECTIONS.join(', ')}.` };
}
