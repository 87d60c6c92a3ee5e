import type { Tool } from '../tool.js';
import { CARD_TOOLS } from './cards.tools.js';
import { KNOWLEDGE_TOOLS } from './knowledge.tools.js';
import { MAP_TOOLS } from './maps.tools.js';

export const TOOLS: readonly Tool[] = [...MAP_TOOLS, ...KNOWLEDGE_TOOLS, ...CARD_TOOLS];
