import type { Permission } from '../../../core/index.js';

/** A seated key may not delegate, or it could start a worker beside itself. */
export const DELEGATE: Permission = { role: 'editor', reach: 'map', toolset: 'agents' };
export const READ_MAP_CHAT: Permission = { ...DELEGATE, role: 'viewer' };
