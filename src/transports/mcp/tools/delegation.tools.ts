import { Refusal } from '../../../core/index.js';
import { delegate } from '../../../modules/agents/index.js';
import { CAMEL_CASE, toolsOf } from '../operation-tool.js';
import type { Tool } from '../tool.js';

const tool = toolsOf('agents', CAMEL_CASE);

export const DELEGATION_TOOLS: Tool[] = [
  tool({
    name: 'delegate',
    description:
      'Have a model on the server do a task on your map. Name one of branch, board and agent. It spends tokens and can take 5 minutes. If you time out, the work goes on: read the map, and do not call again.',
    operation: delegate,
    destructive: true,
    reply(result) {
      if (result.outcome === 'failed') throw new Refusal('unavailable', result.reply);
      return result;
    },
  }),
];
