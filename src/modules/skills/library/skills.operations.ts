import { NoInput, operation } from '../../../core/index.js';
import { PUT_IN_FORCE, READ_SKILLS, WRITE_SKILLS } from '../permissions.js';
import { CopyCatalogSkillInput, CreateSkillInput, ListSkillsInput, SetSkillBoardsInput } from './skills.dto.js';
import { Skill, SkillCatalog, SkillIdInput, SkillPage, UpdateSkillInput, VersionedSkillInput } from './skills.dto.js';
import { SkillsService } from './skills.service.js';

export const listSkills = operation({
  name: 'skills',
  summary: 'List the skills and scenarios that you wrote',
  route: 'GET /skills',
  permission: READ_SKILLS,
  input: ListSkillsInput,
  output: SkillPage,
  service: SkillsService,
  run: (skills, context, input) => skills.list(context, input),
});

export const getSkill = operation({
  name: 'skill',
  summary: 'Read a skill or scenario of yours, with the maps on which it is in force',
  route: 'GET /skills/{id}',
  permission: READ_SKILLS,
  input: SkillIdInput,
  output: Skill,
  service: SkillsService,
  run: (skills, context, { id }) => skills.get(context, id),
});

export const createSkill = operation({
  name: 'createSkill',
  summary: 'Write a skill, in force nowhere as yet, or a scenario',
  route: 'POST /skills',
  creates: true,
  permission: WRITE_SKILLS,
  input: CreateSkillInput,
  output: Skill,
  service: SkillsService,
  run: (skills, context, input) => skills.create(context, input),
});

export const updateSkill = operation({
  name: 'updateSkill',
  summary: 'Edit a skill or scenario; an assistant key may edit only a skill that is on no map',
  route: 'PATCH /skills/{id}',
  bodyField: 'patch',
  permission: WRITE_SKILLS,
  input: UpdateSkillInput,
  output: Skill,
  service: SkillsService,
  run: (skills, context, input) => skills.update(context, input),
});

export const deleteSkill = operation({
  name: 'deleteSkill',
  summary: 'Delete a skill, or a scenario with its runs; a skill in force needs a full key',
  route: 'DELETE /skills/{id}',
  permission: WRITE_SKILLS,
  input: VersionedSkillInput,
  output: Skill,
  service: SkillsService,
  run: (skills, context, input) => skills.delete(context, input),
});

export const setSkillBoards = operation({
  name: 'setSkillBoards',
  summary: 'Choose the maps of yours on which a skill is in force',
  route: 'PUT /skills/{id}/boards',
  permission: PUT_IN_FORCE,
  input: SetSkillBoardsInput,
  output: Skill,
  service: SkillsService,
  run: (skills, context, input) => skills.setBoards(context, input),
});

export const getSkillCatalog = operation({
  name: 'skillCatalog',
  summary: 'List the ready-made skills',
  route: 'GET /skill-catalog',
  permission: READ_SKILLS,
  input: NoInput,
  output: SkillCatalog,
  service: SkillsService,
  run: (skills) => skills.catalog(),
});

export const copyCatalogSkill = operation({
  name: 'copyCatalogSkill',
  summary: 'Make a ready-made skill your own, and put it in force',
  route: 'POST /skill-catalog/{slug}/copies',
  creates: true,
  permission: PUT_IN_FORCE,
  input: CopyCatalogSkillInput,
  output: Skill,
  service: SkillsService,
  run: (skills, context, input) => skills.copyFromCatalog(context, input),
});
