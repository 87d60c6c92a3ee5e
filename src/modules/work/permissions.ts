import type { Permission } from '../../core/index.js';

export const READ_WORK: Permission = { role: 'viewer', reach: 'workspace', toolset: 'work' };
export const WRITE_WORK: Permission = { ...READ_WORK, role: 'editor' };
