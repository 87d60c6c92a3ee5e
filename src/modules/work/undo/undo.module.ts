import { Module } from '@nestjs/common';
import type { ModuleApi } from '../../../core/index.js';
import { getChange, listChanges, undoChange } from '../../history/index.js';
import { LinkHistory } from './link-history.js';

export const undoApi: ModuleApi = { title: 'History', operations: [listChanges, getChange, undoChange] };

@Module({ providers: [LinkHistory] })
export class UndoModule {}
