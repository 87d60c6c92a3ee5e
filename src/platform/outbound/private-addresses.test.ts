// Only text is judged here: nothing is looked up, and nothing connected to.
import { expect, test } from '@jest/globals';
import { hasPrivateAddress, namesLocalhost } from './private-addresses.js';

const at = (host: string) => new URL(`http://${host}/`);

test.each([
  ['IPv4', ['127.0.0.1', '0.0.0.0', '10.1.2.3', '172.31.0.1', '192.168.0.1', '169.254.1.1', '100.64.0.1', '224.0.0.1']],
  ['IPv4 in other spellings', ['2130706433', '0x7f.1', '0177.0.0.1', '127.1', '127.0.0.1.']],
  ['IPv6', ['[::1]', '[::]', '[fd00::1]', '[fe80::1]', '[::ffff:10.0.0.1]', '[::127.0.0.1]', '[64:ff9b::a00:1]']],
])('private %s is known', (_kind, hosts) => expect(hosts.filter((host) => !hasPrivateAddress(at(host)))).toEqual([]));

test.each(['172.32.0.1', '11.0.0.1', '[2a00::1]', '[::ffff:11.0.0.1]', 'hooks.example'])('%s is not private', (host) =>
  expect(hasPrivateAddress(at(host))).toBe(false),
);

test('localhost is known by name, in any spelling', () => {
  const hosts = ['localhost', 'LOCALHOST.', 'app.localhost', 'notlocalhost', 'localhost.example'];
  expect(hosts.map((host) => namesLocalhost(at(host)))).toEqual([true, true, true, false, false]);
});
