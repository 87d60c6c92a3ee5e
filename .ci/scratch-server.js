import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Runs the work against a new server of the given `throughline` command, with an assistant key. */
export async function withScratchServer(command, work) {
  const folder = mkdtempSync(join(tmpdir(), 'throughline-check-'));
  const env = { PATH: process.env.PATH, PORT: '0', THROUGHLINE_DATA_DIR: folder, THROUGHLINE_EMBEDDINGS: 'off' };
  const throughline = (args, input) => execFileSync(command, args, { env, input, cwd: folder, encoding: 'utf8' });
  try {
    const secret = throughline(['key', 'create', '--quiet']).trim();
    const { url } = JSON.parse(readFileSync(join(folder, 'server.json'), 'utf8'));
    await work({ url, authorization: `Bearer ${secret}`, throughline });
  } finally {
    throughline(['stop']);
    rmSync(folder, { recursive: true, force: true });
  }
}
