import type { Permission } from '../../core/index.js';

// These let a key ask. What it then gets depends on each subject.
export const OWN_INBOX: Permission = { role: 'viewer', reach: 'workspace', toolset: 'agents' };
export const READ_FEED: Permission = { role: 'viewer', reach: 'workspace', toolset: 'any' };

export const MANAGE_WEBHOOKS: Permission = { role: 'admin', reach: 'full', toolset: 'any' };
