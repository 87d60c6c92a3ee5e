import { expect, test } from '@jest/globals';
import { Settings } from '../../src/platform/index.js';
import { unique } from '../support/client.js';
import { newMap } from '../support/maps.js';
import { useModel } from '../support/model.js';
import { useSharedServer } from '../support/server.js';

const server = useSharedServer();
const model = useModel();

test("the server's model serves only the workspaces that its first admin makes or allows", async () => {
  const { operator } = server;
  const [{ admin }, slug] = [await server.team(), unique('own')];
  expect((await operator.rest('GET', '/workspace')).usesServerModel).toBe(true);
  expect((await admin.rest('GET', '/workspace')).usesServerModel).toBe(true);
  const { id, usesServerModel } = await admin.rest('POST', '/workspaces', { slug, name: 'Own' });
  expect(usesServerModel).toBe(false);

  const { secret } = await admin.rest('POST', `/keys?workspace=${slug}`, { name: 'There', kind: 'full' });
  const there = admin.with({ authorization: `Bearer ${secret}` });
  const { boardId } = await newMap(there);
  const delegate = () => there.request('POST', '/turns', { board: boardId, task: 'Tidy up' });
  const allow = (client, allowed: boolean) =>
    client.request('PUT', `/server-model/workspaces/${id}`, { usesServerModel: allowed });
  const settings = server.app.get(Settings);
  const usual = settings.model;
  settings.model = { provider: 'openai-compatible', model: 'scripted', url: model.url };
  try {
    expect((await delegate()).body.detail).toMatch(/first admin can allow it/);
    expect((await there.request('PATCH', '/workspace', { usesServerModel: true })).status).toBe(403);
    expect((await allow(there, true)).status).toBe(403);
    expect((await allow(admin, true)).status).toBe(404);
    expect(await there.rest('GET', '/server-model/workspaces')).toMatchObject({
      mayChange: false,
      workspaces: [{ id }],
    });

    expect((await allow(operator, true)).status).toBe(200);
    expect((await delegate()).body).toHaveProperty('run');
    await allow(operator, false);
    expect((await delegate()).status).toBe(422);
  } finally {
    settings.model = usual;
  }
});
