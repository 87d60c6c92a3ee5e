import type { Permission } from '../../../core/index.js';

/** Not for a seated key, which could otherwise start a worker beside itself. */
export const DELEGATE: Permission = { role: 'editor', reach: 'map', toolset: 'agents' };
export const READ_MAP_CHAT: Permission = { ...DELEGATE, role: 'viewer' };
