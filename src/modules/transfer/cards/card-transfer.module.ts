import { Module } from '@nestjs/common';
import type { Operation } from '../../../core/index.js';
import { SlicesModule } from '../../slices/index.js';
import { ImportingModule } from '../importing/importing.module.js';
import { CardFormats } from './card-formats.js';
import { exportCards } from './exporting/export-cards.js';

export const CARD_EXPORTS: Operation[] = [exportCards];

@Module({ imports: [ImportingModule, SlicesModule], providers: [CardFormats] })
export class CardTransferModule {}
