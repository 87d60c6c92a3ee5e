/** @wholeOn postgres */
// Changes people's standing in seeded random orders, and after each step compares what everyone sees with a model.
import { expect, jest, test } from '@jest/globals';
import fc from 'fast-check';
import { unique, type Client } from '../support/client.js';
import { seedFor, WHOLE } from '../support/depth.js';
import { eventually } from '../support/eventually.js';
import { fragment } from '../support/maps.js';
import { useSharedServer } from '../support/server.js';
import type { Team } from '../support/team.js';
import { MapModel, type Person, type SharedRole } from './standing.js';

const server = useSharedServer();
const [WALKS, STEPS] = WHOLE ? [12, 60] : [1, 25];
jest.setTimeout(120_000);

interface Step {
  team: Team;
  admin: Person;
  /** Anyone but the admin. */
  member: Person;
  anyone: Person;
  map: MapModel;
  role: SharedRole;
  now: number;
}

const latestChange = async (client: Client, { id }: MapModel) =>
  (await client.rest('GET', `/changes?item=board:${id}&limit=1`)).changes[0].id as string;

const isManaged = (map: MapModel) => map.mayEdit(map.owner);

/** Each returns false, having done nothing, where it does not apply. */
const ACTIONS: Record<string, (step: Step) => Promise<unknown>> = {
  async share({ map, anyone, role, now }) {
    if (!isManaged(map) || !anyone.role || anyone === map.owner) return false;
    await map.owner.client.rest('PUT', `/boards/${map.id}/members/${anyone.userId}`, { role });
    map.shares.set(anyone, { role, since: map.shares.get(anyone)?.since ?? now });
  },
  async unshare({ map, anyone }) {
    if (!isManaged(map) || !map.shares.delete(anyone)) return false;
    await map.owner.client.rest('DELETE', `/boards/${map.id}/members/${anyone.userId}`);
  },
  async openOrClose({ map, role, now }) {
    if (!isManaged(map)) return false;
    const { toWorkspace: was, owner } = map;
    await owner.client.rest('PUT', `/boards/${map.id}/workspace-access`, { role: was ? null : role });
    if (!was) return map.open(role, now);
    map.toWorkspace = undefined;
    map.closing = { id: await latestChange(owner.client, map), role: was.role, at: now };
  },
  async undoClosing({ map, now }) {
    if (!isManaged(map) || !map.closing || map.closing.at < map.ownedSince) return false;
    await map.owner.client.rest('POST', '/changes/undo', { id: map.closing.id });
    map.open(map.closing.role, now);
  },
  async remove({ team, admin, member, now }) {
    if (!member.role) return false;
    await team.admin.rest('DELETE', `/members/${member.userId}`);
    for (const map of maps) map.loseMember(member, admin, now);
    member.role = null;
  },
  async addAgain({ team, member, now }) {
    if (member.role) return false;
    await team.admin.rest('POST', '/members', { email: member.email });
    expect((await member.client.request('GET', '/me')).status).toBe(401);
    const client = await team.key({ userId: member.userId, kind: 'full' });
    Object.assign(member, { role: 'editor', joined: now, client });
  },
  async changeRole({ team, member, role }) {
    if (!member.role || member.role === role) return false;
    await team.admin.rest('PATCH', `/members/${member.userId}`, { role });
    member.role = role;
  },
  async write({ map, anyone, now }) {
    const title = unique('secret');
    const document = fragment([{ ref: 'block', title }]);
    const { isError, text } = await anyone.client.call('apply_map', { boardId: map.id, document }).catch(revoked);
    expect({ mayEdit: !isError, text }).toEqual({ mayEdit: map.mayEdit(anyone), text });
    if (isError) return;
    const blockId = JSON.parse(text).nodes.block;
    await anyone.client.rest('DELETE', `/blocks/${blockId}`);
    map.secrets.push({ title, blockId, deletion: await latestChange(anyone.client, map), at: now });
  },
  ownerWrites: (step) => ACTIONS.write({ ...step, anyone: step.map.owner }),
  async deleteOrUndo({ map }) {
    const { client, role } = map.owner;
    if (!role || role === 'viewer') return false;
    if (map.deletion) await client.rest('POST', '/changes/undo', { id: map.deletion });
    else await client.rest('DELETE', `/boards/${map.id}`);
    map.deletion = map.deletion ? undefined : await latestChange(client, map);
  },
};

function revoked(error: Error) {
  expect(error.message).toMatch(/answered 401/);
  return { isError: true, text: error.message };
}

let maps: MapModel[];

async function wholeHistory(client: Client, after = ''): Promise<string> {
  const { changes, cursor } = await client.rest('GET', `/changes?limit=100${after}`);
  return JSON.stringify(changes) + (cursor ? await wholeHistory(client, `&cursor=${cursor}`) : '');
}

async function expectAsModelled(person: Person) {
  const { client } = person;
  const { boards } = (await client.data('{ boards { boards { id role } } }')).boards;
  expect(maps.map(({ id }) => boards.find((board) => board.id === id)?.role)).toEqual(
    maps.map((map) => map.roleOf(person)),
  );

  const secrets = maps.flatMap((map) =>
    map.secrets.map((secret) => ({ ...secret, map, isSeen: secret.at > map.pastSeenFrom(person) })),
  );
  const history = await wholeHistory(client);
  expect(secrets.filter(({ title }) => history.includes(title))).toEqual(secrets.filter(({ isSeen }) => isSeen));

  // An event is numbered a moment after its write.
  await eventually(async () => {
    const feed = (await client.request('GET', '/events?types=block.deleted&limit=100')).text;
    expect(secrets.filter(({ blockId }) => feed.includes(blockId))).toEqual(
      secrets.filter(({ isSeen, map }) => isSeen && !map.deletion),
    );
  });

  const hidden = secrets.findLast(({ isSeen, map }) => !isSeen && map.roleOf(person));
  if (!hidden) return;
  const attempts = await Promise.all([
    client.request('GET', `/changes/${hidden.deletion}`),
    client.request('GET', `/changes?item=block:${hidden.blockId}`),
    client.request('POST', '/changes/undo', { id: hidden.deletion, dryRun: true }),
    client.call('search', { query: 'secret' }),
  ]);
  expect(attempts.filter(({ text }) => text.includes(hidden.title))).toEqual([]);
}

const CHOICES = fc.record({
  action: fc.constantFrom(...Object.keys(ACTIONS), 'share', 'addAgain', 'ownerWrites'),
  person: fc.nat(5),
  map: fc.nat(1),
  role: fc.constantFrom<SharedRole>('viewer', 'editor', 'editor'),
});

test.each(Array.from({ length: WALKS }, (_, walk) => walk))('access follows standing, on walk %i', async (walk) => {
  const team = await server.team();
  const admin: Person = { email: team.adminEmail, userId: team.adminId, role: 'admin', joined: 0, client: team.admin };
  const members: Person[] = [await team.member(), await team.member()].map((client) => ({
    email: client.email,
    userId: client.userId,
    role: 'editor',
    joined: 0,
    client,
  }));
  const people = [...members, admin];
  maps = [];
  for (const owner of members)
    maps.push(new MapModel((await owner.client.rest('POST', '/boards', { name: 'Map' })).id, owner));

  const taken: string[] = [];
  const choices = fc.sample(CHOICES, { seed: seedFor(`standing ${walk}`), numRuns: STEPS * 10, unbiased: true });
  for (const { action, person, map, role } of choices) {
    if (taken.length === STEPS) break;
    const step = { team, admin, member: members[person % 2], anyone: people[person % 3], map: maps[map], role };
    const description = `${action} (member ${person % 2}, person ${person % 3}, map ${map}, ${role})`;
    try {
      if ((await ACTIONS[action]({ ...step, now: taken.length + 1 })) === false) continue;
      await Promise.all(people.filter((each) => each.role).map(expectAsModelled));
    } catch (error) {
      throw new Error(`After these steps:\n${[...taken, description].join('\n')}`, { cause: error });
    }
    taken.push(description);
  }
  expect(taken).toHaveLength(STEPS);
});
