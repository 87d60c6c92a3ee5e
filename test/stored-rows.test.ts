// These tables are read and written through entities, which have more columns than the replies made from them.
import { expect, test } from '@jest/globals';
import { OperatorService } from '../src/modules/identity/index.js';
import { Settings } from '../src/platform/index.js';
import { newMap } from './support/maps.js';
import { useModel } from './support/model.js';
import { useServer } from './support/server.js';

const model = useModel();
const server = useServer(model.env);
const KEY_FIELDS =
  'boardId bound branchId clientId createdAt createdBy id kind lastUsedAt name readOnly revokedAt toolsets userId';

const fieldsIn = (reply: object) => Object.keys(reply).toSorted().join(' ');

test('every reply with a key has its declared fields, and no other column', async () => {
  const { admin } = await server.team();
  const { secret: _secret, ...created } = await admin.rest('POST', '/keys', { name: 'Laptop' });
  const [listed] = (await admin.rest('GET', '/keys')).keys;
  const { key: own } = await admin.rest('GET', '/me');
  const revoked = await admin.rest('DELETE', `/keys/${created.id}`);
  for (const key of [created, listed, own, revoked]) expect(fieldsIn(key)).toBe(KEY_FIELDS);
});

test("the operator's key is live until it is revoked, and the operator can be given a link", async () => {
  const operator = server.app.get(OperatorService);
  const secret = await operator.issueKey('Kept', 'assistant');
  expect(await operator.isLive(secret)).toBe(true);
  const { keys } = await server.operator.rest('GET', '/keys');
  await server.operator.rest('DELETE', `/keys/${keys.find(({ name }) => name === 'Kept').id}`);
  expect(await operator.isLive(secret)).toBe(false);
  expect(await operator.issueLink()).toContain('/join#');
});

test("a model choice is replaced whole, and a person's and a key's are kept apart", async () => {
  Object.assign(server.app.get(Settings), { allowPrivateAddresses: true });
  const team = await server.team();
  const { keyId } = await team.key();
  const choose = async (choice: object) => (await team.admin.rest('PUT', '/models', choice)).choices;
  const anthropic = { provider: 'anthropic', model: 'first', secret: 'sk-first' };
  const [first] = await choose(anthropic);
  await choose({ ...anthropic, keyId });
  const choices = await choose({ provider: 'openai-compatible', model: 'second', url: model.url });
  expect(choices).toMatchObject([
    { keyId: null, model: 'second', hasSecret: false },
    { keyId, model: 'first', hasSecret: true },
  ]);
  expect(choices[0].updatedAt).not.toBe(first.updatedAt);
  expect(fieldsIn(choices[1])).toBe('hasSecret keyId model provider updatedAt url');
  expect(await choose(anthropic)).toMatchObject([{ keyId: null, url: null }, { keyId }]);
  expect((await team.admin.rest('DELETE', '/models')).choices).toMatchObject([{ keyId }]);
  await choose(anthropic);
  expect((await team.admin.rest('DELETE', `/models?keyId=${keyId}`)).choices).toMatchObject([{ keyId: null }]);
});

test('a previous run shows only its answers and its end, whatever the keys are called', async () => {
  const { admin } = await server.team();
  const path = `/boards/${(await newMap(admin)).boardId}/scenario`;
  const meta = { collect: ['toString', 'goal'], estimatedSteps: 1 };
  await admin.rest('POST', '/skills', { slug: 'own', title: 'Own', body: 'Ask.', kind: 'scenario', meta });
  for (const slug of ['own', 'project-kickoff']) {
    const { outstanding } = await admin.rest('POST', path, { slug });
    const collected = Object.fromEntries(outstanding.map((key) => [key, 'Yes']));
    await admin.rest('PATCH', path, { collected, complete: true });
    expect((await admin.rest('POST', path, { slug })).previousRun).toEqual({
      collected,
      finishedAt: expect.any(String),
    });
    await admin.rest('DELETE', path);
  }
});
