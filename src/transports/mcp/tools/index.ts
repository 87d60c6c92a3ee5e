import type { Tool } from '../tool.js';
import { CARD_TOOLS } from './cards.tools.js';
import { GRAPH_TOOLS } from './graph.tools.js';
import { KNOWLEDGE_TOOLS } from './knowledge.tools.js';
import { ORCHESTRATION_TOOLS } from './orchestration.tools.js';
import { CHAT_TOOLS } from './chat.tools.js';
import { NOTIFICATION_TOOLS } from './notification.tools.js';
import { MAP_TOOLS } from './maps.tools.js';
import { PROOF_TOOLS } from './proof.tools.js';
import { SEARCH_TOOLS } from './search.tools.js';
import { SKILL_TOOLS } from './skills.tools.js';
import { ROSTER_TOOLS } from './roster.tools.js';
import { DELEGATION_TOOLS } from './delegation.tools.js';
import { QUESTION_TOOLS } from './question.tools.js';
import { WORK_TOOLS } from './work.tools.js';
import { HISTORY_TOOLS } from './history.tools.js';

export const TOOLS: readonly Tool[] = [
  ...MAP_TOOLS,
  ...GRAPH_TOOLS,
  ...SKILL_TOOLS,
  ...ROSTER_TOOLS,
  ...DELEGATION_TOOLS,
  ...NOTIFICATION_TOOLS,
  ...KNOWLEDGE_TOOLS,
  ...ORCHESTRATION_TOOLS,
  ...CHAT_TOOLS,
  ...CARD_TOOLS,
  ...PROOF_TOOLS,
  ...QUESTION_TOOLS,
  ...SEARCH_TOOLS,
  ...WORK_TOOLS,
  ...HISTORY_TOOLS,
];
