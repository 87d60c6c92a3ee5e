import { Global, Module } from '@nestjs/common';
import { ChangeRecorder } from '../../core/index.js';
import { HistoryDomains } from './domain.js';
import { HistoryRecorder } from './history.recorder.js';
import { ChangeReader } from './reading/change-reader.js';
import { Outlines } from './reading/outlines.js';
import { Retention } from './retention.js';
import { Sittings } from './sittings.js';
import { UndoService } from './undoing/undo.service.js';

@Global()
@Module({
  providers: [
    { provide: ChangeRecorder, useClass: HistoryRecorder },
    ChangeReader,
    HistoryDomains,
    Outlines,
    Retention,
    Sittings,
    UndoService,
  ],
  exports: [ChangeRecorder, HistoryDomains, Sittings],
})
export class HistoryModule {}
