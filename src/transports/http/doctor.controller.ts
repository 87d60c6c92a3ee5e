import { Controller, Get, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { Authenticator, Transactions } from '../../core/index.js';
import { requireOperator } from '../../modules/identity/index.js';
import { examine, Settings, type Finding } from '../../platform/index.js';
import { API_PREFIX } from '../rest/routes.js';

/** This is not an operation, because it belongs to no workspace. */
@Controller(API_PREFIX)
export class DoctorController {
  constructor(
    private readonly authenticator: Authenticator,
    private readonly store: Transactions,
    private readonly settings: Settings,
  ) {}

  @Get('doctor')
  async examine(@Req() { headers }: FastifyRequest): Promise<{ findings: Finding[] }> {
    await requireOperator(
      this.store,
      await this.authenticator.authenticate(headers.authorization),
      'This checks every workspace',
    );
    return { findings: await examine(this.settings, (work) => this.store.read(work)) };
  }
}
