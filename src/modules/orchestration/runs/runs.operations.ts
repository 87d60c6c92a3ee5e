import { operation } from '../../../core/index.js';
import { READ_KNOWLEDGE, WRITE_KNOWLEDGE } from '../../knowledge-base/index.js';
import { Lapses } from '../instances/lapses.js';
import { RunReader } from './run-reader.js';
import { RunStarter } from './run-starter.js';
import { Briefing, ListRunsInput, ProgressInput, Run, RunIdInput, RunPage, StartRunInput } from './runs.dto.js';
import { RunsService } from './runs.service.js';

export const startRun = operation({
  name: 'startRun',
  summary: 'Take a flow on: open a run, and get its brief',
  route: 'POST /flows/{id}/runs',
  creates: true,
  permission: WRITE_KNOWLEDGE,
  input: StartRunInput,
  output: Briefing,
  catchUp: Lapses,
  service: RunStarter,
  run: (starter, context, input) => starter.start(context, input),
});

export const listRuns = operation({
  name: 'runs',
  summary: 'List the runs, newest first',
  route: 'GET /runs',
  permission: READ_KNOWLEDGE,
  input: ListRunsInput,
  output: RunPage,
  catchUp: Lapses,
  service: RunReader,
  run: (runs, context, input) => runs.list(context, input),
});

export const getRun = operation({
  name: 'run',
  summary: 'Read a run, with its stages and what it has written',
  route: 'GET /runs/{id}',
  permission: READ_KNOWLEDGE,
  input: RunIdInput,
  output: Run,
  catchUp: Lapses,
  service: RunReader,
  run: (runs, context, { id }) => runs.get(context, id),
});

export const reportProgress = operation({
  name: 'reportProgress',
  summary: 'Say which stage a run has begun, and renew its lease',
  route: 'POST /runs/{id}/stages',
  creates: true,
  permission: WRITE_KNOWLEDGE,
  input: ProgressInput,
  output: Run,
  catchUp: Lapses,
  service: RunsService,
  run: (runs, context, input) => runs.progress(context, input),
});
