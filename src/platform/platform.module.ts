import { Module, type DynamicModule } from '@nestjs/common';
import { ConnectionShares, EventFeed, Outbox, ReplyStore, Transactions } from '../core/index.js';
import { Backups } from './backup/backups.js';
import { Settings } from './config/settings.js';
import { allEntities } from './database/columns.js';
import { Database } from './database/database.js';
import { EventLog } from './events/event-log.js';
import { StoredReplies } from './idempotency/stored-replies.js';
import { JobsRepository } from './jobs/jobs.repository.js';
import { JobRunner } from './jobs/job-runner.js';
import { Jobs } from './jobs/jobs.js';
import { Pruner } from './jobs/pruner.js';
import { OutboundHttp } from './outbound/outbound-http.js';
import { PublicAddress } from './public-address.js';
import { RateLimit } from './rate-limit.js';
import { Throttle } from './throttle.js';
import { Vault } from './vault.js';

/** Of the pool's 16 connections, four stay free whatever writes wait for. A workspace gets the embedded one in turn. */
const PLACES = { server: 12, embedded: 2 };

const services = [Backups, EventLog, Jobs, Pruner, OutboundHttp, PublicAddress, RateLimit, Throttle, Vault];

@Module({})
export class PlatformModule {
  static register(settings: Settings): DynamicModule {
    // By now every module has been imported, and with it every @Entity.
    const entities = allEntities();
    return {
      module: PlatformModule,
      global: true,
      imports: settings.redisUrl ? [bullCarrier(settings.redisUrl)] : [],
      providers: [
        { provide: Settings, useValue: settings },
        { provide: Database, useFactory: () => Database.open(settings, entities) },
        { provide: Transactions, useExisting: Database },
        {
          provide: ConnectionShares,
          useValue: new ConnectionShares(PLACES[settings.databaseUrl ? 'server' : 'embedded']),
        },
        ...services,
        JobsRepository,
        JobRunner,
        { provide: Outbox, useExisting: EventLog },
        { provide: EventFeed, useExisting: EventLog },
        { provide: ReplyStore, useClass: StoredReplies },
      ],
      exports: [Settings, Database, Transactions, ConnectionShares, Outbox, EventFeed, ReplyStore, ...services],
    };
  }
}

async function bullCarrier(redisUrl: string): Promise<DynamicModule> {
  const { BullCarrierModule } = await import('./jobs/bull-carrier.js');
  return BullCarrierModule.register(redisUrl);
}
