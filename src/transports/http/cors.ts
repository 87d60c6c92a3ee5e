import type { FastifyAdapter } from '@nestjs/platform-fastify';
import type { FastifyRequest } from 'fastify';
import { reasonToRefuseAddress } from './address-guard.js';

/** What an MCP client calls. None of these reads a cookie, and the session's routes must never join them. */
const CLIENT_ROUTES = /^\/(mcp|oauth\/(register|token|revoke)|\.well-known\/oauth-[\w/-]+)(\?|$)/;
const OPEN = { origin: true, exposedHeaders: ['www-authenticate', 'retry-after'], maxAge: 3600 };

/** Lets a client that runs in a page read its answers, if the address guard lets that page in: one on loopback. */
export function allowClientPages(adapter: FastifyAdapter, publicUrl: string | undefined): void {
  adapter.enableCors({
    delegator({ url, headers }: Pick<FastifyRequest, 'url' | 'headers'>, answer) {
      const isOpen =
        headers.origin !== undefined && CLIENT_ROUTES.test(url) && !reasonToRefuseAddress(headers, publicUrl);
      answer(null, isOpen ? OPEN : { origin: false });
    },
  });
}
