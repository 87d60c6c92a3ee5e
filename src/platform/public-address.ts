import type { AddressInfo } from 'node:net';
import { Injectable } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { Settings } from './config/settings.js';

/** Where this machine reaches a socket that is listening. */
export function localUrlOf({ address, family, port }: AddressInfo): string {
  const host = ['0.0.0.0', '::'].includes(address) ? '127.0.0.1' : family === 'IPv6' ? `[${address}]` : address;
  return `http://${host}:${port}`;
}

/** Makes links for people to follow. */
@Injectable()
export class PublicAddress {
  private origin?: string;

  constructor(http: HttpAdapterHost, { publicUrl }: Settings) {
    this.origin = publicUrl;
    // Taken at once, because a server that is closing has no address any more, but still answers calls in flight.
    http.listen$.subscribe(() => (this.origin ??= localUrlOf(http.httpAdapter.getHttpServer().address())));
  }

  /** A page of the web app, such as `cards/ACME-42`. */
  page(workspaceSlug: string, path: string): string {
    return this.of(`/w/${workspaceSlug}/${path}`);
  }

  of(path: string): string {
    return `${this.origin}${path}`;
  }
}
