import { Module } from '@nestjs/common';
import { ReadingStore } from '../../core/index.js';
import { Readings } from './readings.js';

@Module({
  providers: [Readings, { provide: ReadingStore, useExisting: Readings }],
  exports: [Readings, ReadingStore],
})
export class ReadingsModule {}
