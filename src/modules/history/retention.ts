import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Pruner, Settings } from '../../platform/index.js';
import { pruneChangesOlderThan } from './reading/changes.repository.js';

@Injectable()
export class Retention implements OnModuleInit {
  constructor(
    private readonly settings: Settings,
    private readonly pruner: Pruner,
  ) {}

  onModuleInit(): void {
    const days = this.settings.historyDays;
    if (days > 0) this.pruner.repeat(pruneChangesOlderThan(days));
  }
}
