import { beforeEach } from '@jest/globals';
import type { Client } from '../support/client.js';
import { useSharedServer } from '../support/server.js';
import type { Team } from '../support/team.js';

/** Gives each test a workspace, and short ways to work on its cards as the admin. */
export function useCards() {
  const server = useSharedServer();
  const world = { server } as { server: typeof server; team: Team; admin: Client };
  beforeEach(async () => {
    world.team = await server.team();
    world.admin = world.team.admin;
  });
  const rest: Client['rest'] = (...call) => world.admin.rest(...call);
  return {
    world,
    /** Each returns the card's ref. */
    create: async (title: string, more = {}): Promise<string> =>
      (await rest('POST', '/slices', { title, spec: 'Spec', doneWhen: 'Done', ...more })).ref,
    card: (ref: string) => rest('GET', `/slices/${ref}`),
    edit: (ref: string, fields: object) => rest('PATCH', `/slices/${ref}`, fields),
    link: (from: string, relation: string, to: string) => rest('POST', '/links', { from, relation, to }),
    unlink: (from: string, to: string, relation?: string) => world.admin.tool('unlink_items', { from, to, relation }),
    latestChange: async (): Promise<string> => (await rest('GET', '/changes')).changes[0].id,
    undo: async (id: string): Promise<string> => (await rest('POST', '/changes/undo', { id })).id,
  };
}
