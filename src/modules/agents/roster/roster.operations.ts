import { operation, PageInput } from '../../../core/index.js';
import { AgentPage } from './roster.dto.js';
import { RosterService } from './roster.service.js';

export const listAgents = operation({
  name: 'agents',
  summary: 'List your assistant keys and bots, with the map or branch that each works on',
  route: 'GET /agents',
  permission: { role: 'viewer', reach: 'branch', toolset: 'agents' },
  input: PageInput,
  output: AgentPage,
  service: RosterService,
  run: (roster, context, input) => roster.list(context, input),
});
