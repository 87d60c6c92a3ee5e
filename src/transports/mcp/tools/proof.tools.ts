import { reportCheck, withdrawCheck } from '../../../modules/slices/index.js';
import { SNAKE_CASE, toolsOf } from '../operation-tool.js';
import type { Tool } from '../tool.js';
import { cardRow } from './card-replies.js';

const tool = toolsOf('cards', SNAKE_CASE);

export const PROOF_TOOLS: Tool[] = [
  tool({
    name: 'report_check',
    description:
      'Report a check that you ran. Failed or pending keeps the card from shipping; a pass is not evidence. ' +
      "Yours never replaces CI's or a person's.",
    operation: reportCheck,
    arguments: { id: { name: 'slice' } },
    reply: ({ slice, notice }) => ({ ...cardRow(slice), notice }),
  }),
  tool({
    name: 'withdraw_check',
    description: 'Remove a check that you reported.',
    destructive: true,
    operation: withdrawCheck,
    arguments: { id: { name: 'slice' } },
    reply: cardRow,
  }),
];
