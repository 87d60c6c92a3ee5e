import { Global, Module } from '@nestjs/common';
import { ChangeRecorder } from '../../core/index.js';
import { HistoryRecorder } from './history.recorder.js';
import { Sittings } from './sittings.js';

@Global()
@Module({
  providers: [{ provide: ChangeRecorder, useClass: HistoryRecorder }, Sittings],
  exports: [ChangeRecorder, Sittings],
})
export class HistoryModule {}
