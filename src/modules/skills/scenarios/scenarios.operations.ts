import { NoInput, operation } from '../../../core/index.js';
import { READ_SCENARIOS, RUN_SCENARIOS } from '../permissions.js';
import {
  AdvanceScenarioInput,
  ScenarioList,
  ScenarioPlaceInput,
  ScenarioRun,
  StartScenarioInput,
} from './scenarios.dto.js';
import { ScenariosService } from './scenarios.service.js';

export const listScenarios = operation({
  name: 'scenarios',
  summary: 'List the scenarios that you may start',
  route: 'GET /scenarios',
  permission: READ_SCENARIOS,
  input: NoInput,
  output: ScenarioList,
  service: ScenariosService,
  run: (scenarios, context) => scenarios.list(context),
});

export const getScenario = operation({
  name: 'scenarioRun',
  summary: 'Read the latest scenario run on a map that you own',
  route: 'GET /boards/{boardId}/scenario',
  permission: READ_SCENARIOS,
  input: ScenarioPlaceInput,
  output: ScenarioRun,
  service: ScenariosService,
  run: (scenarios, context, input) => scenarios.get(context, input),
});

export const startScenario = operation({
  name: 'startScenario',
  summary: 'Start a scenario on a map that you own, or resume its active run',
  route: 'POST /boards/{boardId}/scenario',
  permission: RUN_SCENARIOS,
  input: StartScenarioInput,
  output: ScenarioRun,
  service: ScenariosService,
  run: (scenarios, context, input) => scenarios.start(context, input),
});

export const advanceScenario = operation({
  name: 'advanceScenario',
  summary: 'Record answers in the active run, or complete it',
  route: 'PATCH /boards/{boardId}/scenario',
  permission: RUN_SCENARIOS,
  input: AdvanceScenarioInput,
  output: ScenarioRun,
  service: ScenariosService,
  run: (scenarios, context, input) => scenarios.advance(context, input),
});

export const abandonScenario = operation({
  name: 'abandonScenario',
  summary: 'Discard the active run and its answers, so that another can start',
  route: 'DELETE /boards/{boardId}/scenario',
  permission: RUN_SCENARIOS,
  input: ScenarioPlaceInput,
  output: ScenarioRun,
  service: ScenariosService,
  run: (scenarios, context, input) => scenarios.abandon(context, input),
});
