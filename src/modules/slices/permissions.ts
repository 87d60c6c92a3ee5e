import type { Permission } from '../../core/index.js';

export const READ_CARDS: Permission = { role: 'viewer', reach: 'workspace', toolset: 'cards', integrations: true };
export const WRITE_CARDS: Permission = { role: 'editor', reach: 'workspace', toolset: 'cards' };
export const REPORT_CHECKS: Permission = { ...WRITE_CARDS, integrations: true };
export const ADMIN: Permission = { role: 'admin', reach: 'full', toolset: 'any' };
