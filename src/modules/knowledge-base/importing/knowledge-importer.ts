import { Injectable } from '@nestjs/common';
import type { Context } from '../../../core/index.js';
import { TypesService } from '../catalog/types.service.js';
import { announce } from '../knowledge-base.events.js';
import { lockKnowledge } from '../lock.js';
import { keyOf, MAIN } from '../names.js';
import { Baselines } from './baselines.js';
import { CatalogImport } from './catalog-import.js';
import type { ImportLog, IncomingKnowledge } from './incoming.js';
import { KnowledgeExporter } from './knowledge-exporter.js';
import { importLinks } from './link-import.js';
import { NodeImport } from './node-import.js';

const KEYS_ANNOUNCED = 100;
const RESERVED_SOURCE = 'cards';

/** Writes many nodes to main at once, with the links between them and the catalog that they need. */
@Injectable()
export class KnowledgeImporter {
  constructor(
    private readonly types: TypesService,
    private readonly exporter: KnowledgeExporter,
  ) {}

  /** Both ends of each link must be among the nodes, if only as placeholders. */
  async import(context: Context, incoming: IncomingKnowledge, log: ImportLog): Promise<void> {
    requireUsableKeys(incoming, log);
    await lockKnowledge(context);
    const baselines = new Baselines(context);
    const catalog = new CatalogImport(context, log, baselines, await this.exporter.catalog(context));
    await catalog.run(incoming);
    const nodes = new NodeImport(context, log, baselines, catalog.types);
    await nodes.run(incoming.nodes);
    const hasWrittenLinks = await importLinks(context, log, baselines, incoming.nodes, nodes);
    for (const type of catalog.changedTypes) await this.types.applyStates(context, type);

    const { created, updated } = nodes;
    // Baselines alone would make a change that shows nothing and cannot be undone.
    if (!catalog.hasWritten && !hasWrittenLinks && created.size + updated.size === 0) return;
    await baselines.save();
    const keys = [...created, ...updated].slice(0, KEYS_ANNOUNCED);
    announce(context, 'node.imported', { branch: MAIN, keys, created: created.size, updated: updated.size });
  }
}

function requireUsableKeys({ nodes, sources }: IncomingKnowledge, { fault }: ImportLog): void {
  const reserved =
    nodes.find(({ source }) => source === RESERVED_SOURCE) ?? sources.find(({ value }) => value.id === RESERVED_SOURCE);
  if (reserved) throw fault(reserved.where, `The source '${RESERVED_SOURCE}' is reserved for cards. Name another.`);
  const seen = new Map<string, string>();
  for (const { where, ...node } of nodes) {
    const first = seen.get(keyOf(node));
    if (first) throw fault(where, `${keyOf(node)} is already defined, at ${first}. Remove or rename one of the two.`);
    seen.set(keyOf(node), typeof where === 'object' ? where.path : `line ${where}`);
  }
}
