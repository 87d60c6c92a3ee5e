import { Module } from '@nestjs/common';
import type { Operation } from '../../../core/index.js';

export const MAP_EXPORTS: Operation[] = [];

@Module({})
export class MapTransferModule {}
