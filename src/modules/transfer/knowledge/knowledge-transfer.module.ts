import { Module } from '@nestjs/common';
import type { Operation } from '../../../core/index.js';
import { KnowledgeBaseModule } from '../../knowledge-base/index.js';
import { exportKnowledge, KnowledgeExport } from './knowledge-export.js';
import { KnowledgeFormats } from './knowledge-formats.js';

export const KNOWLEDGE_EXPORTS: Operation[] = [exportKnowledge];

@Module({ imports: [KnowledgeBaseModule], providers: [KnowledgeExport, KnowledgeFormats] })
export class KnowledgeTransferModule {}
