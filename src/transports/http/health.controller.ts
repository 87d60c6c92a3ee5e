import { Controller, Get, type OnModuleDestroy } from '@nestjs/common';
import { firstValueFrom, from, throwError, timeout } from 'rxjs';
import { Refusal } from '../../core/index.js';
import { Database, VERSION } from '../../platform/index.js';
import { ping } from './health.repository.js';

/** A database that has gone silent gives no error, and a probe should not have to wait for one. */
const TIMEOUT_MS = 3000;

interface Health {
  status: 'ok';
  version: string;
}

@Controller('health')
export class HealthController implements OnModuleDestroy {
  private isStopping = false;

  constructor(private readonly database: Database) {}

  onModuleDestroy(): void {
    this.isStopping = true;
  }

  @Get('live')
  live(): Health {
    return { status: 'ok', version: VERSION };
  }

  @Get('ready')
  async ready(): Promise<Health> {
    if (this.isStopping) throw new Refusal('unavailable', 'This instance is stopping.');
    const { engine } = this.database.connection;
    // The embedded database has one connection, which an import may hold for long. Its state is known without asking.
    if (!engine) await this.askServer();
    else if (engine.trouble) throw engine.trouble;
    return this.live();
  }

  private async askServer(): Promise<void> {
    const answer = from(this.database.read(ping));
    const silence = throwError(() => new Refusal('unavailable', 'The database is not answering.'));
    await firstValueFrom(answer.pipe(timeout({ first: TIMEOUT_MS, with: () => silence })));
  }
}
