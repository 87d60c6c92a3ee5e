import type { Tool } from '../tool.js';

export const TOOLS: readonly Tool[] = [];
