import type { Tool } from '../tool.js';
import { CARD_TOOLS } from './cards.tools.js';
import { MAP_TOOLS } from './maps.tools.js';

export const TOOLS: readonly Tool[] = [...MAP_TOOLS, ...CARD_TOOLS];
