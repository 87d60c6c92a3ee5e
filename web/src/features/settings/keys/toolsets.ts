import type { Schema } from '~/api';

export const TOOLSETS: Record<Schema.Toolset, string> = {
  maps: 'Maps',
  cards: 'Cards',
  knowledge: 'Knowledge and orchestrations',
  work: 'Search, links, claims and history',
  skills: 'Skills and scenarios',
  agents: 'Delegation and notifications',
};
