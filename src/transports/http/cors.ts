import type { FastifyAdapter } from '@nestjs/platform-fastify';
import type { FastifyRequest } from 'fastify';
import { reasonToRefuseAddress } from './address-guard.js';

/** The routes that an MCP client calls. None of these reads a cookie, and the session's routes must never join them. */
const CLIENT_ROUTES = /^\/(mcp|oauth\/(register|token|revoke)|\.well-known\/oauth-[\w/-]+)(\?|$)/;
const OPEN = { origin: true, exposedHeaders: ['www-authenticate', 'retry-after'], maxAge: 3600 };

/** Allows CORS for an MCP client that runs in a page which the address guard accepts, such as one on loopback. */
export function allowClientPages(adapter: FastifyAdapter, publicUrl: string | undefined): void {
  adapter.enableCors({
    delegator({ url, headers }: Pick<FastifyRequest, 'url' | 'headers'>, callback) {
      const isOpen =
        headers.origin !== undefined && CLIENT_ROUTES.test(url) && !reasonToRefuseAddress(headers, publicUrl);
      callback(null, isOpen ? OPEN : { origin: false });
    },
  });
}
