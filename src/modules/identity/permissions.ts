import type { Permission } from '../../core/index.js';

export const ANY_KEY: Permission = { role: 'viewer', reach: 'branch', toolset: 'any' };
export const WORKSPACE_KEY: Permission = { role: 'viewer', reach: 'workspace', toolset: 'any' };
export const PERSON: Permission = { role: 'viewer', reach: 'full', toolset: 'any' };
export const ADMIN: Permission = { role: 'admin', reach: 'full', toolset: 'any' };
