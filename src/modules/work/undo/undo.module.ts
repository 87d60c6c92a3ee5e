import { Module } from '@nestjs/common';
import type { ModuleApi } from '../../../core/index.js';
import { getChange, listChanges, undoChange } from '../../history/index.js';
import { ItemsModule } from '../../items/index.js';
import { LinkHistory } from './link-history.js';

export const undoApi: ModuleApi = { title: 'History', operations: [listChanges, getChange, undoChange] };

@Module({
  imports: [ItemsModule],
  providers: [LinkHistory],
})
export class UndoModule {}
