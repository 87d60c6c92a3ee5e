import type { Schema } from '~/api';

export const ROLES: Record<Schema.Role, { name: string; about: string }> = {
  viewer: { name: 'Viewer', about: 'Viewers read the workspace and the maps that are shared with them.' },
  editor: { name: 'Editor', about: 'Editors write cards and knowledge, and own maps.' },
  admin: { name: 'Admin', about: 'Admins edit, and manage members, everyone’s keys and the workspace.' },
};

export const ROLE_OPTIONS = Object.entries(ROLES).map(([id, { name }]) => ({ id, name }));
