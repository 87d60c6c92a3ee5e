import type { Settings } from '../config/settings.js';
import { warning, type Finding } from './finding.js';

const LOOPBACK = new Set(['127.0.0.1', 'localhost', '::1', '[::1]']);

/** Returns a warning for each setting that is valid but is probably a mistake. */
export function settingWarnings({ unknownNames, host, publicUrl, databaseUrl, redisUrl, secret }: Settings): Finding[] {
  const address = publicUrl === undefined ? undefined : new URL(publicUrl);
  const texts = [
    ...unknownNames.map((name) => `${name} is not a setting, and is ignored. Check its spelling.`),
    !LOOPBACK.has(host) &&
      !address &&
      'HOST is open to the network, but without THROUGHLINE_PUBLIC_URL links lead to this machine and other host names are refused.',
    address?.protocol === 'http:' &&
      !LOOPBACK.has(address.hostname) &&
      'THROUGHLINE_PUBLIC_URL is not https, so keys and passwords travel in the clear.',
    address &&
      address.pathname !== '/' &&
      'THROUGHLINE_PUBLIC_URL has a path, but the web app and OAuth work only at the root of a host.',
    databaseUrl &&
      redisUrl &&
      !secret &&
      'Without THROUGHLINE_SECRET, an instance with another data folder cannot open stored provider keys and bot tokens.',
  ];
  return texts.flatMap((text) => (text ? warning(text) : []));
}
