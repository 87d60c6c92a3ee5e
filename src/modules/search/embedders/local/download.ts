import { randomUUID } from 'node:crypto';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { codeInBrackets } from '../error-code.js';

interface DownloadOptions {
  signal: AbortSignal;
  /** How long the hub may be silent. There is no limit on the whole, since a slow line gets there in the end. */
  stallMs: number;
  onPercent?: (percent: number) => void;
}

/** The file appears whole or not at all. */
export async function download(url: string, file: string, options: DownloadOptions): Promise<void> {
  const chunks = await receive(url, options);
  await writeAtomically(file, chunks).catch((error) => {
    throw new Error(`the model could not be saved in the data folder${codeInBrackets(error)}`);
  });
}

async function receive(url: string, { signal, stallMs, onPercent }: DownloadOptions): Promise<Uint8Array[]> {
  const stall = new AbortController();
  const watchdog = setTimeout(() => stall.abort(), stallMs);
  let response: Response;
  try {
    response = await fetch(url, { signal: AbortSignal.any([signal, stall.signal]) });
    if (response.status === 200) return await chunksOf(response, () => watchdog.refresh(), onPercent);
    await response.body?.cancel();
  } catch (error) {
    const cause = stall.signal.aborted ? 'stopped answering' : `could not be read${codeInBrackets(error)}`;
    throw downloadFailure(url, cause);
  } finally {
    clearTimeout(watchdog);
  }
  throw downloadFailure(url, `answered ${response.status} for ${basename(url)}`);
}

async function chunksOf(
  response: Response,
  onChunk: () => void,
  onPercent?: (percent: number) => void,
): Promise<Uint8Array[]> {
  const expected = Number(response.headers.get('content-length'));
  const chunks: Uint8Array[] = [];
  let received = 0;
  for await (const chunk of response.body ?? []) {
    chunks.push(chunk);
    received += chunk.length;
    onChunk();
    // A compressed reply grows past its stated length.
    if (expected) onPercent?.(Math.min(Math.floor((100 * received) / expected), 100));
  }
  return chunks;
}

async function writeAtomically(file: string, chunks: Uint8Array[]): Promise<void> {
  // Servers that share a data folder may download at the same time.
  const draft = `${file}.${randomUUID()}.part`;
  await mkdir(dirname(file), { recursive: true });
  try {
    await writeFile(draft, chunks, { flush: true });
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}

function downloadFailure(url: string, cause: string): Error {
  return new Error(`the model is not downloaded because ${new URL(url).host} ${cause}`);
}
