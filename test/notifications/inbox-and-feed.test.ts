import { describe, expect, test } from '@jest/globals';
import { EVENT_COLUMNS, Pruner } from '../../src/platform/index.js';
import { Client } from '../support/client.js';
import { slowTest } from '../support/depth.js';
import { eventually } from '../support/eventually.js';
import { emptyInbox, settled } from '../support/jobs.js';
import { newMap } from '../support/maps.js';
import { Worker } from '../support/orchestration.js';
import { useServer } from '../support/server.js';

const server = useServer();

async function inboxOf(client: Client, options = {}) {
  await settled(server);
  return (await client.tool('list_notifications', options)).notifications;
}
const linesOf = async (client: Client, options = {}) => (await inboxOf(client, options)).map(({ line }) => line);

async function feedOf(client: Client, query = '') {
  await settled(server);
  return client.rest('GET', `/events?${query}`);
}
const typesOf = async (client: Client, query = '') => (await feedOf(client, query)).events.map(({ type }) => type);

/** A key that the member makes, and so is not told of. */
async function ownKey(member: Client, options = {}) {
  return new Client(member.url, (await member.rest('POST', '/keys', { name: 'Own', ...options })).secret);
}

async function pair() {
  const team = await server.team();
  const member = await team.member();
  for (const userId of [team.adminId, member.userId]) await emptyInbox(server, userId);
  const assign = (title = 'Mow', by: Client = team.admin) =>
    by.rest('POST', '/slices', { title, assignee: member.email });
  async function share() {
    const { id } = await team.admin.rest('POST', '/boards', { name: 'Garden' });
    await team.admin.rest('PUT', `/boards/${id}/members/${member.userId}`, { role: 'viewer' });
    return id;
  }
  return { team, admin: team.admin, member, assign, share };
}

describe('the inbox', () => {
  test('has a sentence and a link for each thing, newest first', async () => {
    const { team, admin, member, assign, share } = await pair();
    const { ref } = await assign();
    const boardId = await share();
    const { id: branch } = await member.rest('POST', '/knowledge/branches', { name: 'Draft' });
    await (await team.key()).tool('kb_branch', { action: 'merge', id: branch });
    const home = `${server.url}/w/${team.slug}`;
    expect(await inboxOf(member)).toMatchObject([
      {
        line: expect.stringMatching(/^key-\w+, for Admin, merged the branch “Draft”\.$/),
        href: `${home}/knowledge/branches/${branch}`,
      },
      { line: 'Admin added you to the map “Garden” as viewer.', href: `${home}/maps/${boardId}` },
      { line: `Admin assigned you ${ref} “Mow”.`, href: `${home}/cards/${ref}`, read: false },
    ]);
    expect(await inboxOf(admin)).toEqual([]);
    expect(await inboxOf(member, { boardId })).toMatchObject([{ type: 'board.member_added' }]);
  });

  test('tells of what your assistant did, once, but not of what you did yourself', async () => {
    const { member, assign } = await pair();
    const assistant = await ownKey(member);
    await assign('By hand', member);
    const { id, ref } = await assign('By proxy', assistant);
    await assistant.rest('PATCH', `/slices/${id}`, { spec: 'Short', doneWhen: 'Cut' });
    await assistant.tool('record_verification', { slice_id: id, evidence: 'Seen' });
    expect(await linesOf(member)).toEqual([
      `${ref} “By proxy” is ready to ship.`,
      `Own, for you, assigned you ${ref} “By proxy”.`,
    ]);
  });

  test('tells whoever started an instance that its run failed, and that it waits or is stuck', async () => {
    const { team, admin } = await pair();
    const worker = new Worker(admin);
    const { id } = await worker.newMachine({ name: 'Release' });
    await worker.start(id);
    await worker.work(id, { outcome: 'failed', message: 'Tests are red' });
    await worker.work(id, { outcome: 'ok' });
    const { id: other } = await worker.newMachine({
      name: 'Dead end',
      transitions: [
        { state: '*', on: 'ok', to: 'done' },
        { state: 'build', on: 'later', to: 'review' },
      ],
    });
    await worker.start(other);
    await worker.work(other, { outcome: 'failed', message: 'No way on' });
    const href = `${server.url}/w/${team.slug}/orchestrations/${id}`;
    expect(await inboxOf(admin)).toMatchObject([
      { line: '“Dead end” is stuck at build.', detail: expect.stringContaining('failed') },
      { type: 'run.failed' },
      { line: '“Release” is waiting at review.', href },
      { type: 'run.failed', detail: 'Tests are red', href },
    ]);
  });

  slowTest('gains nothing when a job runs again', async () => {
    const { member, assign } = await pair();
    const { id } = await assign();
    const before = await inboxOf(member);
    const events = await server.sql(
      `SELECT ${EVENT_COLUMNS} FROM events WHERE subject = $1 AND type = 'slice.assigned'`,
      [`slice:${id}`],
    );
    const announced = await typesOf(member, 'types=notification.*');
    await server.sql(`INSERT INTO jobs (handler, payload) VALUES ('notify', $1)`, [JSON.stringify(events)]);
    expect(await inboxOf(member)).toEqual(before);
    expect(await typesOf(member, 'types=notification.*')).toEqual(announced);
  });

  test('shows only what the person, and this key, may still see', async () => {
    const { admin, member, assign, share } = await pair();
    await assign();
    const boardId = await share();
    const keyWith = (limits: object) => ownKey(member, limits);
    const noCards = await keyWith({ toolsets: ['agents', 'maps'] });
    expect(await linesOf(noCards)).toEqual([expect.stringContaining('Garden')]);
    expect(await (await keyWith({ boardId })).refusal('list_notifications')).toMatch(/narrowed/);

    await admin.rest('DELETE', `/boards/${boardId}/members/${member.userId}`);
    expect(await linesOf(member)).toEqual([expect.stringContaining('Mow')]);
    expect(await inboxOf(member, { boardId })).toEqual([]);
    expect(await noCards.tool('mark_notifications_read', { all: true })).toMatchObject({ count: 0 });
    expect(await noCards.rest('GET', '/notifications/unread-count')).toEqual({ unread: 0 });
    expect(await member.rest('GET', '/notifications/unread-count')).toEqual({ unread: 1 });
  });

  test('pages, and is cleared only by its own person marking it', async () => {
    const { admin, member, assign } = await pair();
    for (const title of ['A', 'B', 'C']) await assign(title);
    const [c, b, a] = (await inboxOf(member)).map(({ id }) => id);
    const first = await member.tool('list_notifications', { limit: 2 });
    expect(first).toMatchObject({ notifications: [{ id: c }, { id: b }], truncated: true, unread: 3 });
    expect(await member.tool('list_notifications', { cursor: first.cursor })).toMatchObject({
      notifications: [{ id: a }],
      truncated: false,
    });
    expect(await member.refusal('list_notifications', { limit: 101 })).toMatch(/at most 100/);

    const mark = (client: Client, input: object) => client.tool('mark_notifications_read', input);
    for (const input of [{}, { all: false }, { ids: [a], all: true }])
      expect(await member.refusal('mark_notifications_read', input)).toMatch(/either/);
    for (const stranger of [admin, (await server.team()).admin])
      expect(await mark(stranger, { ids: [a] })).toEqual({ marked: [], count: 0, unchanged: [a] });
    expect(await mark(member, { ids: [a, a] })).toEqual({ marked: [a], count: 1, unchanged: [] });
    expect(await mark(member, { ids: [a, b] })).toEqual({ marked: [b], count: 1, unchanged: [a] });
    expect(await inboxOf(member, { unreadOnly: true })).toMatchObject([{ id: c }]);
    expect(await mark(member, { all: true })).toEqual({ marked: [c], count: 1, unchanged: [] });
  });

  test('can be watched, by its own person only', async () => {
    const { admin, member, assign } = await pair();
    const query = 'subscription { notificationAdded { unread notification { line } } }';
    const [theirs, admins] = [await member.subscribe(query), await admin.subscribe(query)];
    await assign();
    await eventually(() =>
      expect(theirs.received).toEqual([
        { notificationAdded: { unread: 1, notification: { line: expect.stringContaining('Mow') } } },
      ]),
    );
    expect(admins.received).toEqual([]);
    await Promise.all([theirs.close(), admins.close()]);
  });
});

describe('the feed', () => {
  test('gives each event once to a reader who polls while others write', async () => {
    const { team, admin } = await pair();
    let { cursor } = await feedOf(admin, 'fromNow=true');
    const writes = Promise.all(Array.from({ length: 20 }, (_, n) => admin.rest('POST', '/slices', { title: `${n}` })));
    const seen = [];
    await eventually(async () => {
      const page = await admin.rest('GET', `/events?limit=3&cursor=${cursor}`);
      seen.push(...page.events);
      cursor = page.cursor;
      expect(seen).toHaveLength(20);
    });
    expect(seen.map(({ data }) => data.id).toSorted()).toEqual((await writes).map(({ id }) => id).toSorted());
    expect(seen[0]).toMatchObject({
      type: 'slice.created',
      workspace: team.slug,
      userId: team.adminId,
      byAssistant: false,
      changeId: expect.any(String),
    });
    expect(await feedOf(admin, `cursor=${cursor}`)).toEqual({ events: [], cursor, more: false, missed: false });
  });

  test('is filtered by type, and by what the reader could read directly', async () => {
    const { team, admin, member } = await pair();
    const from = `cursor=${(await feedOf(admin)).cursor}`;
    const [cardsOnly, whole] = [await team.key({ toolsets: ['cards'] }), await team.key()];
    const { id: boardId } = await admin.rest('POST', '/boards', { name: 'Private' });
    await admin.rest('POST', '/slices', { title: 'Shared' });
    await admin.rest('PATCH', '/workspace', { name: 'Renamed' });
    await server.sql(
      `INSERT INTO events (workspace_id, type, subject, data) SELECT id, 'odd.thing', 'odd:1', '{}' FROM workspaces WHERE slug = $1`,
      [team.slug],
    );
    expect(await typesOf(admin, from)).toEqual([
      'key.created',
      'key.created',
      'board.created',
      'slice.created',
      'workspace.updated',
    ]);
    expect(await typesOf(admin, `${from}&types=board.*&types=workspace.updated`)).toEqual([
      'board.created',
      'workspace.updated',
    ]);
    expect(await typesOf(whole, from)).toEqual(['board.created', 'slice.created']);
    for (const reader of [member, cardsOnly])
      expect(await typesOf(reader, `${from}&limit=1`)).toEqual(['slice.created']);
    expect((await (await team.key({ boardId })).request('GET', '/events')).status).toBe(403);

    await admin.rest('DELETE', `/boards/${boardId}`);
    expect(await typesOf(admin, 'types=board.*')).toEqual(['board.deleted']);
    for (const reader of [member, cardsOnly]) expect(await typesOf(reader, 'types=board.*')).toEqual([]);
  });

  test('gets past a long stretch that is hidden from the reader', async () => {
    const { admin, member } = await pair();
    const { cursor } = await feedOf(member);
    const { boardId } = await newMap(admin);
    await server.sql(
      `INSERT INTO events (workspace_id, type, subject, data)
       SELECT workspace_id, 'board.updated', 'board:' || id, '{}' FROM boards, generate_series(1, 2500) WHERE id = $1`,
      [boardId],
    );
    await admin.rest('POST', '/slices', { title: 'After' });
    const first = await feedOf(member, `cursor=${cursor}`);
    expect(first).toMatchObject({ events: [], more: true });
    expect(await feedOf(member, `cursor=${first.cursor}`)).toMatchObject({
      events: [{ type: 'slice.created' }],
      more: false,
    });
  });

  test.each(['cursor=abc', 'cursor=999999999', 'types=slice', 'types=%25'])('refuses %s', async (query) => {
    const { status, body } = await server.operator.request('GET', `/events?${query}`);
    expect([status, body.detail]).toEqual([400, expect.stringContaining(query.split('=')[0])]);
  });
});

test('pruning takes old events and read notifications, says so to a late reader, and reuses no number', async () => {
  const { member, assign } = await pair();
  const { cursor: late } = await feedOf(member);
  for (const title of ['Unread', 'Read']) await assign(title);
  await member.tool('mark_notifications_read', { ids: [(await inboxOf(member))[0].id] });
  const { cursor: current } = await feedOf(member);
  await server.sql(`UPDATE events SET at = at - interval '31 days'`);
  await server.sql(`UPDATE notifications SET read_at = read_at - interval '31 days'`);
  await server.app.get(Pruner).prune();

  expect(await server.sql('SELECT seq FROM events')).toEqual([{ seq: Number(current) }]);
  expect(await linesOf(member)).toEqual([expect.stringContaining('Unread')]);
  await member.rest('POST', '/slices', { title: 'New' });
  const next = { events: [{ id: String(Number(current) + 1) }], missed: false };
  expect(await feedOf(member, `cursor=${current}`)).toMatchObject(next);
  expect(await feedOf(member, `cursor=${late}`)).toMatchObject({ missed: true });
});
