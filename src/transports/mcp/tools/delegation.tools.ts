import { Refusal } from '../../../core/index.js';
import { delegate } from '../../../modules/agents/index.js';
import { CAMEL_CASE, toolsOf } from '../operation-tool.js';
import type { Tool } from '../tool.js';

const tool = toolsOf('agents', CAMEL_CASE);

export const DELEGATION_TOOLS: Tool[] = [
  tool({
    name: 'delegate',
    description:
      'Have a model on the server do a task in one branch of a map that you own, or on the whole map. Name exactly one of branch, board and agent. It spends model tokens and can take 5 minutes. If you time out, the work goes on: read the map instead of calling again.',
    operation: delegate,
    destructive: true,
    reply(result) {
      if (result.outcome === 'failed') throw new Refusal('unavailable', result.reply);
      return result;
    },
  }),
];
