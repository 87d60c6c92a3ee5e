// The MCP project's memory server, which many assistants use to keep notes. It speaks stdio only.
import { mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { McpCaller } from './caller.js';
import { residentMegabytes } from './process.js';

const MAIN = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-memory/dist/index.js');
const CARDS_IN_A_CALL = 1000;

export const entityOf = ({ id, area, title, spec, done_when }) => ({
  name: `card-${id}`,
  entityType: area,
  observations: [title, spec, done_when],
});

export async function withPeer(cards, work) {
  const directory = mkdtempSync(join(tmpdir(), 'throughline-peer-'));
  const env = { MEMORY_FILE_PATH: join(directory, 'memory.jsonl') };
  const transport = new StdioClientTransport({ command: process.execPath, args: [MAIN], env, stderr: 'ignore' });
  const peer = await new McpCaller().connect(transport);
  try {
    for (let from = 0; from < cards.length; from += CARDS_IN_A_CALL) {
      await peer.tool('create_entities', { entities: cards.slice(from, from + CARDS_IN_A_CALL).map(entityOf) });
    }
    return await work(Object.assign(peer, { megabytes: () => residentMegabytes(transport.pid) }));
  } finally {
    await peer.close();
    rmSync(directory, { recursive: true, force: true });
  }
}
