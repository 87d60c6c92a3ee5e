import { Module } from '@nestjs/common';
import type { Operation } from '../../../core/index.js';

export const KNOWLEDGE_EXPORTS: Operation[] = [];

@Module({})
export class KnowledgeTransferModule {}
