import type { Permission } from '../../core/index.js';

export const READ_KNOWLEDGE: Permission = { role: 'viewer', reach: 'workspace', toolset: 'knowledge' };
export const WRITE_KNOWLEDGE: Permission = { ...READ_KNOWLEDGE, role: 'editor' };
export const ADMINISTER_KNOWLEDGE: Permission = { ...READ_KNOWLEDGE, role: 'admin' };
