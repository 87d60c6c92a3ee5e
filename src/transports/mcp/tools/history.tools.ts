import type { Tool } from '../tool.js';

export const HISTORY_TOOLS: Tool[] = [];
