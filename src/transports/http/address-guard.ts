import type { IncomingHttpHeaders } from 'node:http';
import { isIP } from 'node:net';
import { quote, Refusal } from '../../core/index.js';

const LOOPBACK_NAMES = new Set(['localhost', '127.0.0.1', '[::1]']);
/** A URL parser would also take credentials or a path, which have no place in a Host. */
const NAME_AND_PORT = /^[\w.:[\]-]+$/;

/** Keeps other sites' pages from calling a server on the reader's machine, directly or by DNS rebinding. */
export function reasonToRefuseAddress({ host, origin }: IncomingHttpHeaders, publicUrl?: string): Refusal | undefined {
  const ours = publicUrl ? new URL(publicUrl) : undefined;
  const hostname = (NAME_AND_PORT.test(host ?? '') && URL.parse(`http://${host}`)?.hostname) || '';
  // Rebinding needs a name, so a bare address is safe.
  const isBareAddress = isIP(hostname.replace(/^\[(.*)\]$/, '$1')) !== 0;
  if (!isBareAddress && !LOOPBACK_NAMES.has(hostname) && hostname !== ours?.hostname) return wrongAddress('Host', host);
  if (origin === undefined) return undefined;
  const page = URL.parse(origin);
  const isOurs = page && (page.origin === ours?.origin || page.host === host || LOOPBACK_NAMES.has(page.hostname));
  return isOurs ? undefined : wrongAddress('Origin', origin);
}

function wrongAddress(header: string, value: string | undefined): Refusal {
  return new Refusal(
    'forbidden',
    `The ${header} ${quote(value)} is not this server's. If people reach it by that address, set THROUGHLINE_PUBLIC_URL to it.`,
  );
}
