import { Module } from '@nestjs/common';
import type { Operation } from '../../../core/index.js';

export const CARD_EXPORTS: Operation[] = [];

@Module({})
export class CardTransferModule {}
