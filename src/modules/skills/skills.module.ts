import { Module } from '@nestjs/common';
import type { ModuleApi } from '../../core/index.js';
import { BoardsModule } from '../boards/index.js';
import * as docOperations from './docs/docs.operations.js';
import { DocsService } from './docs/docs.service.js';
import { OwnersSkills } from './library/owners-skills.js';
import { PlacementHistory } from './library/placement-history.js';
import { Placements } from './library/placements.js';
import { SkillsInForce } from './library/skills-in-force.js';
import * as skillOperations from './library/skills.operations.js';
import { SkillsService } from './library/skills.service.js';
import * as questionOperations from './questions/questions.operations.js';
import { QuestionsService } from './questions/questions.service.js';
import * as scenarioOperations from './scenarios/scenarios.operations.js';
import { ScenariosService } from './scenarios/scenarios.service.js';
import { SKILL_EVENTS } from './skills.events.js';

export const skillsApi: ModuleApi = {
  title: 'Skills',
  operations: [docOperations, skillOperations, scenarioOperations, questionOperations].flatMap(Object.values),
  events: SKILL_EVENTS,
};

@Module({
  imports: [BoardsModule],
  providers: [
    DocsService,
    OwnersSkills,
    PlacementHistory,
    Placements,
    QuestionsService,
    ScenariosService,
    SkillsInForce,
    SkillsService,
  ],
  exports: [SkillsInForce],
})
export class SkillsModule {}
