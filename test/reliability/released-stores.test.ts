import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { Pruner } from '../../src/platform/index.js';
import { Client } from '../support/client.js';
import { WHOLE } from '../support/depth.js';
import { useInstallations, type Installation } from '../support/process.js';
import { TestServer } from '../support/server.js';
import { complaintsAbout } from './doctor.js';

const STORES = fileURLToPath(new URL('../fixtures/stores', import.meta.url));
/** These read starters, which an upgrade brings up to date. */
const MENDED = ['/flows', '/flows/build-card', '/orchestrations', '/orchestrations/delivery'];

/** History once gave these items' ids as their titles, and now gives their names, from which the ids were made. */
function withNamesAsTitles(_key: string, value) {
  if (!/^(source|persona|type|branch|flow|orchestration):/.test(value?.item) || !value.title) return value;
  return { ...value, title: expect.stringMatching(new RegExp(`^${value.title.replaceAll('-', '\\W+')}$`, 'i')) };
}

// A sample opens the oldest store, which goes through the most migrations.
describe.each(readdirSync(STORES).slice(0, WHOLE ? undefined : 1))('the store that %s wrote', (name) => {
  const isFirst = name.startsWith('0.1.0-');
  const record = JSON.parse(
    gunzipSync(readFileSync(join(STORES, name, 'record.json.gz'))).toString(),
    isFirst ? withNamesAsTitles : undefined,
  );
  const server = new TestServer();
  afterAll(() => server.stop());
  const newInstallation = useInstallations();
  let installation: Installation;

  const call = (method: string, route: string, body?: object) =>
    new Client(server.url, record.key).rest(
      method,
      `${route}${route.includes('?') ? '&' : '?'}workspace=${record.workspace}`,
      body,
    );

  beforeAll(async () => {
    installation = await newInstallation({ migrated: false });
    await installation.output(['restore', join(STORES, name, 'backup.jsonl.gz')]);
    await server.start(installation.store, record.env);
    // A server does this a minute after it starts. Done now, the outcome does not depend on how long the tests take.
    await server.app.get(Pruner).prune();
  });

  test('answers every recorded field of every read as it did', async () => {
    expect(Object.keys(record.reads).length).toBeGreaterThan(100);
    for (const [route, reply] of Object.entries(record.reads).filter(([path]) => !MENDED.includes(path)))
      expect({ [route]: await call('GET', route) }).toMatchObject({ [route]: reply });
  });

  test('finds what it had indexed by half a word, and through a typo', async () => {
    const { ref, title } = record.reads['/slices'].slices.find((card) => /[a-z]{8}/.test(card.title));
    const [word] = /\w*[a-z]{8}\w*/.exec(title)!;
    for (const query of [word.slice(0, 4), `${word.slice(0, 2)}q${word.slice(3)}`])
      expect((await call('GET', `/search?query=${query}&limit=100`)).hits.map((hit) => hit.item)).toContain(ref);
  });

  test('lets its keys, tokens and passwords in', async () => {
    for (const secret of record.secrets)
      expect((await new Client(server.url, secret).tool('list_boards')).boards).not.toEqual([]);
    const page = new Client(server.url, '', { origin: server.url, 'throughline-workspace': '' });
    const query =
      'mutation ($email: String!, $password: String!) { signIn(email: $email, password: $password) { workspace } }';
    const { body } = await page.http('POST', '/graphql/session', { query, variables: record.person });
    expect(body).toEqual({ data: { signIn: expect.anything() } });
  });

  test('undoes an old change, and takes new writes', async () => {
    const { id, route, restores } = record.undo;
    expect(await call('GET', route)).not.toMatchObject(restores);
    await call('POST', '/changes/undo', { id });
    expect(await call('GET', route)).toMatchObject(restores);
    const { ref } = await call('POST', '/slices', { title: 'Afterwards' });
    expect(record.reads['/slices'].slices.map((card) => card.ref)).not.toContain(ref);
  });

  (isFirst ? describe : describe.skip)('from before proof', () => {
    test("has each card's evidence as its first record, by whoever gave it", async () => {
      const verified = record.reads['/slices'].slices.filter(({ verifiedAt }) => verifiedAt);
      expect(verified).not.toEqual([]);
      for (const { id, verifiedAt } of verified) {
        const { evidence, proof } = await call('GET', `/slices/${id}`);
        const { verifications } = await call('GET', `/slices/${id}/verifications`);
        expect(verifications).toMatchObject([{ evidence, at: verifiedAt, author: { keyName: expect.any(String) } }]);
        expect(proof).toBe(verifications[0].state === 'current' ? 'claimed' : 'none');
      }
    });

    test("has a new workspace's starters, but for one that was edited, whose instances carry on", async () => {
      const owner = new Client(server.url, record.key);
      const startersOf = async (workspace: string) => {
        const { flows } = await owner.rest('GET', `/flows?workspace=${workspace}`);
        const { orchestrations } = await owner.rest('GET', `/orchestrations?workspace=${workspace}`);
        return [...flows, ...orchestrations];
      };
      const { slug } = await call('POST', '/workspaces', { slug: 'fresh', name: 'Fresh' });
      const fresh = await startersOf(slug);
      expect(await startersOf('default')).toEqual(fresh);
      const edited = expect.objectContaining(record.reads['/orchestrations/card-delivery']);
      expect(await startersOf(record.workspace)).toEqual(
        fresh.map((one) => (one.id === 'card-delivery' ? edited : one)),
      );

      const old = (status: string) => record.reads['/instances'].instances.find((one) => one.status === status);
      const [waiting, ready] = [old('waiting'), old('ready')];
      await call('PUT', `/slices/${waiting.subject.split('/').at(-1)}/verification`, { evidence: '' });
      expect(await call('GET', `/instances/${waiting.id}`)).toMatchObject({ state: 'build', status: 'ready' });
      const card = `/slices/${ready.subject.split('/').at(-1)}`;
      await call('PUT', `${card}/verification`, { evidence: 'Seen.' });
      await call('PATCH', card, { status: 'shipped' });
      expect((await call('GET', `/instances/${ready.id}`)).status).toBe('done');
    });
  });

  test('is found sound by doctor', async () => {
    const asOperator = { THROUGHLINE_URL: server.url, THROUGHLINE_KEY: record.key };
    expect(await complaintsAbout(installation, asOperator)).toEqual([]);
  });
});
