import { Controller, Get } from '@nestjs/common';
import { Transactions } from '../../core/index.js';
import { VERSION } from '../../platform/index.js';

interface Health {
  status: 'ok';
  version: string;
}

@Controller('health')
export class HealthController {
  constructor(private readonly transactions: Transactions) {}

  @Get('live')
  live(): Health {
    return { status: 'ok', version: VERSION };
  }

  @Get('ready')
  async ready(): Promise<Health> {
    await this.transactions.read((db) => db.rows('SELECT 1'));
    return this.live();
  }
}
