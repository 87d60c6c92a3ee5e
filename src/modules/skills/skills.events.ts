import { event, Field, id, list, text, type EventsOf } from '../../core/index.js';
import { BOARD_ID } from '../boards/index.js';
import { SKILL_KIND, SLUG, type SkillKind } from './library/skills.dto.js';

class SkillEvent {
  @Field(id('skill')) skillId!: string;
  @Field(SLUG) slug!: string;
  @Field(SKILL_KIND) kind!: SkillKind;
}

class SkillUpdated extends SkillEvent {
  @Field(list(text()), 'The fields that changed') fields!: string[];
}

class ScenarioEvent {
  @Field(BOARD_ID) boardId!: string;
  @Field(SLUG) slug!: string;
}

export const SKILL_EVENTS = {
  'skill.created': event(SkillEvent, 'A skill or scenario was written, or copied from the catalog'),
  'skill.updated': event(SkillUpdated, 'A skill or scenario was edited, or its maps were changed'),
  'skill.deleted': event(SkillEvent, 'A skill or scenario was deleted'),
  'scenario.started': event(ScenarioEvent, 'A scenario was started on a map'),
  'scenario.advanced': event(ScenarioEvent, "Answers were sent to a scenario's run"),
  'scenario.completed': event(ScenarioEvent, "A scenario's run was completed"),
  'scenario.abandoned': event(ScenarioEvent, "A scenario's run was discarded"),
};

declare module '../../core/events.js' {
  interface Events extends EventsOf<typeof SKILL_EVENTS> {}
}
