import { Global, Module } from '@nestjs/common';
import { ChangeRecorder } from '../../core/index.js';
import { HistoryRecorder } from './history.recorder.js';

@Global()
@Module({ providers: [{ provide: ChangeRecorder, useClass: HistoryRecorder }], exports: [ChangeRecorder] })
export class HistoryModule {}
