import { Injectable } from '@nestjs/common';
import { operation, Optional, PageInput, type Context } from '../../../core/index.js';
import { BRANCH_ID, KnowledgeExporter, READ_KNOWLEDGE } from '../../knowledge-base/index.js';
import { Export } from '../export.dto.js';

export class ExportKnowledgeInput extends PageInput {
  @Optional(BRANCH_ID, 'By default, main') branch?: string;
}

@Injectable()
export class KnowledgeExport {
  constructor(private readonly exporter: KnowledgeExporter) {}

  /** The first page has the catalog too. */
  async page(context: Context, input: ExportKnowledgeInput): Promise<Export> {
    const { catalogFiles, nodeFile } = await import('./exported-writer.js');
    const { nodes, cursor } = await this.exporter.nodes(context, input);
    const catalog = input.cursor ? [] : catalogFiles(await this.exporter.catalog(context));
    return { files: [...catalog, ...nodes.map(nodeFile)], cursor };
  }
}

export const exportKnowledge = operation({
  name: 'exportKnowledge',
  summary: 'Export the knowledge base as a folder of markdown that imports again',
  route: 'GET /exports/knowledge',
  permission: READ_KNOWLEDGE,
  input: ExportKnowledgeInput,
  output: Export,
  service: KnowledgeExport,
  run: (exports, context, input) => exports.page(context, input),
});
