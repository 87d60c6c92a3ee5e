import { expect, test } from '@jest/globals';
import { useSharedServer } from '../support/server.js';

const server = useSharedServer();

test.each([
  ['GET', '/api/v1/me', undefined],
  ['POST', '/graphql', { query: '{ me { email } }' }],
  ['POST', '/mcp', { jsonrpc: '2.0', id: 1, method: 'ping' }],
])('%s %s takes an instance, and refuses one that is malformed or too long', async (method, path, body) => {
  const as = (instance: string) => server.operator.with({ 'throughline-instance': instance }).http(method, path, body);
  expect((await as('checkout:4f2a')).status).toBe(200);
  for (const instance of ['two words', 'a/b', 'x'.repeat(101)]) {
    expect(await as(instance)).toMatchObject({ status: 400, text: expect.stringContaining('Throughline-Instance') });
  }
});
