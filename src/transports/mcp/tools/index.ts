import type { Tool } from '../tool.js';
import { CARD_TOOLS } from './cards.tools.js';
import { GRAPH_TOOLS } from './graph.tools.js';
import { KNOWLEDGE_TOOLS } from './knowledge.tools.js';
import { ORCHESTRATION_TOOLS } from './orchestration.tools.js';
import { CHAT_TOOLS } from './chat.tools.js';
import { NOTIFICATION_TOOLS } from './notification.tools.js';
import { MAP_TOOLS } from './maps.tools.js';
import { SEARCH_TOOLS } from './search.tools.js';

export const TOOLS: readonly Tool[] = [
  ...MAP_TOOLS,
  ...GRAPH_TOOLS,
  ...NOTIFICATION_TOOLS,
  ...KNOWLEDGE_TOOLS,
  ...ORCHESTRATION_TOOLS,
  ...CHAT_TOOLS,
  ...CARD_TOOLS,
  ...SEARCH_TOOLS,
];
