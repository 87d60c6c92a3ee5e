// Installs the package outside the checkout and has it serve a map. Give it an npm spec, such as a git URL, to
// check that instead of the tarball.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT } from '../scripts/checkout.js';
import { withScratchServer } from './scratch-server.js';

const project = mkdtempSync(join(tmpdir(), 'throughline-package-'));
const npm = (cwd, ...args) => execFileSync('npm', args, { cwd, encoding: 'utf8' });

function pack() {
  const [{ filename }] = JSON.parse(npm(ROOT, 'pack', '--json', '--pack-destination', project));
  return join(project, filename);
}

async function servesAMap({ url, authorization, throughline }) {
  function tool(name, args) {
    const request = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: args } };
    const reply = throughline(['mcp'], `${JSON.stringify(request)}\n`);
    const { result } = JSON.parse(reply);
    assert(result && !result.isError, reply);
    return JSON.parse(result.content[0].text);
  }
  const get = (path) => fetch(url + path, { headers: { authorization } });

  const { id: boardId } = tool('create_board', { name: 'Installed' });
  const nodes = [
    { ref: 'root', title: 'Root' },
    { ref: 'leaf', title: 'Leaf', parent: 'root' },
  ];
  tool('apply_map', { boardId, document: { version: 'mmap.v1', kind: 'fragment', nodes, edges: [] } });
  const titles = tool('get_board', { boardId }).nodes.map((node) => node.title);
  assert.deepEqual(titles, ['Root', 'Leaf']);
  assert.equal((await (await get(`/api/v1/boards/${boardId}`)).json()).name, 'Installed');
  assert.equal((await get('/api/docs')).status, 200);
  const [script] = /\/assets\/[\w-]+\.js/.exec(await (await get('/')).text());
  assert.equal((await get(script)).status, 200);
  assert(tool('list_docs', {}).sections.length > 0);
}

try {
  // Without the lock file, as a user would get it.
  writeFileSync(join(project, 'package.json'), JSON.stringify({ private: true, scarfSettings: { enabled: false } }));
  npm(project, 'install', '--no-audit', '--no-fund', process.argv[2] ?? pack());
  await withScratchServer(join(project, 'node_modules/.bin/throughline'), servesAMap);
  console.log('The installed package serves a map.');
} finally {
  rmSync(project, { recursive: true, force: true });
}
