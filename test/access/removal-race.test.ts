import { describe, expect, jest, test } from '@jest/globals';
import { SlicesService } from '../../src/modules/slices/cards/slices.service.js';
import { eventually } from '../support/eventually.js';
import { useSharedServer } from '../support/server.js';
import { onPostgres } from '../support/store.js';

const server = useSharedServer();
const WAITING = `SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`;

(onPostgres ? describe : describe.skip)("a member's removal that is about to commit", () => {
  const WRITES = {
    'an assignment': (admin, { open }, email) => admin.request('PATCH', `/slices/${open.id}`, { assignee: email }),
    'a reopening': (admin, { closed }) => admin.request('PATCH', `/slices/${closed.id}`, { status: 'open' }),
    'an import': (admin, _cards, email) =>
      admin.request('POST', '/imports', { name: 'cards.csv', content: `title,assignee\nImported,${email}` }),
  };

  test.each(Object.keys(WRITES))('leaves them no open card through %s', async (way) => {
    const team = await server.team();
    const { admin } = team;
    const { userId, email } = await team.member();
    const open = await admin.rest('POST', '/slices', { title: 'Open' });
    const closed = await admin.rest('POST', '/slices', { title: 'Closed', assignee: email, status: 'dropped' });
    const slices = server.app.get(SlicesService);
    const unassign = slices.unassign.bind(slices);
    let write;
    jest.spyOn(slices, 'unassign').mockImplementationOnce(async (...parameters) => {
      await unassign(...parameters);
      let hasEnded = false;
      write = WRITES[way](admin, { open, closed }, email).finally(() => (hasEnded = true));
      await eventually(async () => expect(hasEnded || (await server.sql(WAITING)).length > 0).toBe(true));
    });
    await admin.rest('DELETE', `/members/${userId}`);
    expect((await write).status).toBeLessThan(500);
    const { slices: cards } = await admin.rest('GET', '/slices');
    expect(cards.filter(({ status, assignee }) => status === 'open' && assignee)).toEqual([]);
  });
});
