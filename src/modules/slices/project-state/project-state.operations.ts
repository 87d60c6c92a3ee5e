import { operation } from '../../../core/index.js';
import { READ_CARDS } from '../permissions.js';
import { ProjectState, ProjectStateInput } from './project-state.dto.js';
import { ProjectStateService } from './project-state.service.js';

export const getProjectState = operation({
  name: 'projectState',
  summary: 'See who you are, the Inbox, and what is shipped and coming in each area',
  route: 'GET /project-state',
  permission: READ_CARDS,
  input: ProjectStateInput,
  output: ProjectState,
  service: ProjectStateService,
  run: (state, context, input) => state.get(context, input),
});
