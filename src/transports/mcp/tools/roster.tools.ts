import { withoutNulls } from '../../../core/index.js';
import { listAgents } from '../../../modules/agents/index.js';
import { pagedReply } from '../fitting-page.js';
import { CAMEL_CASE, toolsOf } from '../operation-tool.js';
import type { Tool } from '../tool.js';

const tool = toolsOf('agents', CAMEL_CASE);

export const ROSTER_TOOLS: Tool[] = [
  tool({
    name: 'list_agents',
    description: 'Your assistant keys and bots, each with its map and branch. No map means all maps.',
    operation: listAgents,
    arguments: { limit: { description: 'Default 50' } },
    reply: pagedReply(listAgents, 'agents', withoutNulls),
  }),
];
