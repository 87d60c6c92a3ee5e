// Runs the scenarios of the MCP conformance suite that need no fixture tools. Takes the path of Node 24 or later.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { ROOT } from '../../scripts/checkout.js';
import { withScratchServer } from '../scratch-server.js';

const SCENARIOS = [
  'server-initialize',
  'ping',
  'tools-list',
  'resources-list',
  'prompts-list',
  'dns-rebinding-protection',
];
const SUITE = 'node_modules/@modelcontextprotocol/conformance/dist/index.js';
const [node = process.execPath] = process.argv.slice(2);
const here = { cwd: join(ROOT, '.ci/conformance'), stdio: 'inherit' };

/** The suite cannot send a key. Host and Origin pass unchanged, so it is still the server that judges them. */
async function proxyWithKey({ url, authorization }) {
  const proxy = createServer((incoming, outgoing) => {
    const options = { method: incoming.method, path: incoming.url, headers: { ...incoming.headers, authorization } };
    const onward = request(url, options, (reply) => reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)));
    incoming.pipe(onward).on('error', () => outgoing.destroy());
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  return proxy;
}

execFileSync('npm', ['ci', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'], here);
await withScratchServer(join(ROOT, 'dist/main.js'), async (server) => {
  const proxy = await proxyWithKey(server);
  const url = `http://127.0.0.1:${proxy.address().port}/mcp`;
  for (const scenario of SCENARIOS) {
    const [status] = await once(spawn(node, [SUITE, 'server', '--url', url, '--scenario', scenario], here), 'exit');
    if (status !== 0) process.exitCode = 1;
  }
  proxy.close();
});
