import type { Permission, Reach, Role } from '../../core/index.js';

const onMaps = (role: Role, reach: Reach): Permission => ({ role, reach, toolset: 'maps' });

export const READ_BRANCH = onMaps('viewer', 'branch');
export const WRITE_BRANCH = onMaps('editor', 'branch');
export const READ_MAP = onMaps('viewer', 'map');
export const WRITE_MAP = onMaps('editor', 'map');
export const READ_ACROSS_MAPS = onMaps('viewer', 'workspace');
export const WRITE_ACROSS_MAPS = onMaps('editor', 'workspace');
export const SHARE = onMaps('editor', 'full');
