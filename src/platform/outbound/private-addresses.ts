import { lookup } from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');

export class PrivateAddressError extends Error {
  constructor(host: string) {
    super(`${host} is a private address. Use a public one, or set THROUGHLINE_ALLOW_PRIVATE_ADDRESSES on the server.`);
  }
}

/** Anything but an ordinary address on the internet: loopback, local networks, link-local, reserved, tunnelled. */
export function isPrivateAddress(address: string): boolean {
  const parsed = ipaddr.process(address);
  return parsed.range() !== 'unicast' || (parsed.kind() === 'ipv6' && !parsed.match(GLOBAL_IPV6));
}

/** The URL parser has already turned forms such as `0x7f.1` into plain addresses. */
export function hasPrivateAddress({ hostname }: URL): boolean {
  const bare = hostname.replace(/^\[|\]$/g, '');
  return isIP(bare) !== 0 && isPrivateAddress(bare);
}

export function namesLocalhost({ hostname }: URL): boolean {
  return /(^|\.)localhost\.?$/.test(hostname);
}

/** The socket connects to the very addresses that were checked, so a name cannot change its answer in between. */
export const lookUpPublicOnly: LookupFunction = (hostname, options, done) => {
  lookup(hostname, options, (error, found, family) => {
    if (error) return done(error, found, family);
    const addresses = typeof found === 'string' ? [found] : found.map(({ address }) => address);
    done(addresses.some(isPrivateAddress) ? new PrivateAddressError(hostname) : null, found, family);
  });
};
