import { expect, test } from '@jest/globals';
import { newMap } from '../support/maps.js';
import { useSharedServer } from '../support/server.js';
import { changeOf, undo } from './support.js';

const server = useSharedServer();

test('a map comes back with its interview', async () => {
  const { admin } = await server.team();
  const { boardId } = await newMap(admin);
  const route = `/boards/${boardId}/scenario`;
  const [{ slug }] = (await admin.rest('GET', '/scenarios')).scenarios;
  await admin.rest('POST', route, { slug });
  const before = await admin.rest('GET', route);
  await undo(admin, { id: await changeOf(admin, admin.rest('DELETE', `/boards/${boardId}`)) });
  expect(await admin.rest('GET', route)).toEqual({ ...before, active: true });
});
