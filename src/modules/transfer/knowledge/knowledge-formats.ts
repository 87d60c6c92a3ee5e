import { Injectable } from '@nestjs/common';
import { Extends } from '../../../core/index.js';
import { KnowledgeImporter } from '../../knowledge-base/index.js';
import { FormatProvider, MEGABYTE, type ImportFormat, type ImportJob } from '../importing/formats.js';
import { fault } from '../importing/source.js';
import { Gathering } from './gathering.js';

interface KnowledgeFormat extends Omit<ImportFormat, 'into' | 'load'> {
  /** Loaded on first use, with its parser. */
  reader(): Promise<{ read(job: ImportJob, into: Gathering): Promise<void> }>;
}

const FORMATS: KnowledgeFormat[] = [
  {
    id: 'notes',
    name: 'Markdown notes',
    extensions: ['.md', '.markdown'],
    isFolder: true,
    maxBytes: 100 * MEGABYTE,
    reader: () => import('./notes.js'),
  },
  {
    id: 'backstage',
    name: 'Backstage catalog',
    extensions: ['.yaml', '.yml'],
    isFolder: false,
    maxBytes: 5 * MEGABYTE,
    reader: () => import('./backstage.js'),
  },
  {
    id: 'memory',
    name: 'MCP memory',
    extensions: ['.jsonl', '.ndjson', '.json'],
    isFolder: false,
    maxBytes: 20 * MEGABYTE,
    recognises: (head) => /(?<!\\)"(entity|relation)_?type"\s*:/i.test(head) && /"(observations|from)"\s*:/i.test(head),
    reader: () => import('./memory.js'),
  },
];

@Injectable()
@Extends(FormatProvider)
export class KnowledgeFormats implements FormatProvider {
  readonly formats = FORMATS.map(({ reader, ...format }): ImportFormat => ({
    ...format,
    into: 'knowledge',
    load: (job) => this.load(job, reader),
  }));

  constructor(private readonly importer: KnowledgeImporter) {}

  private async load(job: ImportJob, reader: KnowledgeFormat['reader']): Promise<void> {
    const { context, tally, progress } = job;
    const gathering = new Gathering(tally);
    await (await reader()).read(job, gathering);
    await this.importer.import(context, gathering.knowledge, { tally, progress, fault });
  }
}
