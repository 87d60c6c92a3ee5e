import { Controller, Get, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Authenticator, Transactions } from '../../core/index.js';
import { requireOperator } from '../../modules/identity/index.js';
import { Backups } from '../../platform/index.js';
import { API_PREFIX } from '../rest/routes.js';
import { callerGone } from './caller-gone.js';

/** This is not an operation, because it belongs to no workspace and its response is a file. */
@Controller(API_PREFIX)
export class BackupController {
  constructor(
    private readonly authenticator: Authenticator,
    private readonly backups: Backups,
    private readonly store: Transactions,
  ) {}

  @Get('backup')
  async download(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    const principal = await this.authenticator.authenticate(request.headers.authorization);
    await requireOperator(this.store, principal, 'A backup holds every workspace');
    const { bytes, size } = await this.backups.download(callerGone(reply).signal);
    await reply.type('application/gzip').headers({ 'content-length': size, 'cache-control': 'no-store' }).send(bytes);
  }
}
