import { beforeEach } from '@jest/globals';
import type { Client } from '../support/client.js';
import { useSharedServer } from '../support/server.js';
import type { Team } from '../support/team.js';

/** A workspace of each test's own, with its admin and an assistant of theirs. */
export function useTeam() {
  const server = useSharedServer();
  const on = {
    server,
    team: undefined as unknown as Team,
    admin: undefined as unknown as Client,
    codex: undefined as unknown as Client & { keyId: string },
    newCard: (more = {}) => on.admin.rest('POST', '/slices', { title: 'Sweep', spec: 'S', doneWhen: 'D', ...more }),
    edit: ({ id }, fields: object) => on.admin.rest('PATCH', `/slices/${id}`, fields),
    ask: ({ ref }, more = {}, client: Client = on.codex) =>
      client.tool('raise_question', { slice: ref, question: 'Do running tasks count?', ...more }),
    context: ({ ref }, more = {}) => on.codex.text('get_context', { slice: ref, ...more }),
    ready: async () => (await on.codex.tool('list_slices', { ready: true })).slices.map(({ ref }) => ref),
    lastChange: async (): Promise<string> => (await on.admin.rest('GET', '/changes?limit=1')).changes[0].id,
    undo: async (id?: string) => on.admin.rest('POST', '/changes/undo', { id: id ?? (await on.lastChange()) }),
    reserveDecisions: () => on.admin.rest('PATCH', '/workspace', { peopleDecide: true }),
  };
  beforeEach(async () => {
    on.team = await server.team();
    on.admin = on.team.admin;
    on.codex = await on.team.key({ name: 'Codex' });
  });
  return on;
}
