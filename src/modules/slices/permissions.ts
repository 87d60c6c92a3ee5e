import type { Permission } from '../../core/index.js';

export const READ_CARDS: Permission = { role: 'viewer', reach: 'workspace', toolset: 'cards' };
export const WRITE_CARDS: Permission = { role: 'editor', reach: 'workspace', toolset: 'cards' };
export const ADMIN: Permission = { role: 'admin', reach: 'full', toolset: 'any' };
