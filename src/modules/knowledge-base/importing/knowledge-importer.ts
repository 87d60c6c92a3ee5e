import { Injectable } from '@nestjs/common';
import type { Context, Pass } from '../../../core/index.js';
import { followLabels, newTitles } from '../catalog/relabelling.js';
import type { NodeType } from '../catalog/types.dto.js';
import { TypesService } from '../catalog/types.service.js';
import { findSection } from '../content/sections.js';
import { announce } from '../knowledge-base.events.js';
import { lockKnowledge } from '../lock.js';
import { keyOf, MAIN } from '../names.js';
import { Baselines } from './baselines.js';
import { CatalogImport } from './catalog-import.js';
import type { ImportLog, IncomingKnowledge } from './incoming.js';
import { KnowledgeExporter } from './knowledge-exporter.js';
import { importLinks } from './link-import.js';
import { NodeImport } from './node-import.js';
import { statesHeldOnlyBy } from './states.repository.js';

const KEYS_ANNOUNCED = 100;
const RESERVED_SOURCE = 'cards';

/** Writes many nodes to main at once, with the links between them and the catalog that they need. */
@Injectable()
export class KnowledgeImporter {
  constructor(
    private readonly types: TypesService,
    private readonly exporter: KnowledgeExporter,
  ) {}

  /** Both ends of each link must be among the nodes, if only as placeholders, and `requireUsableKeys` must have passed. */
  async import(pass: Pass, incoming: IncomingKnowledge, log: ImportLog): Promise<void> {
    const baselines = new Baselines();
    const catalog = await pass.step(async (context) => {
      if (!pass.isPreview) await lockKnowledge(context);
      const started = new CatalogImport(context, log, baselines, await this.exporter.catalog(context));
      await started.run(incoming);
      return started;
    });
    const nodes = new NodeImport(pass, log, baselines, catalog.types);
    await nodes.run(incoming.nodes);
    const hasWrittenLinks = await importLinks(pass, log, baselines, incoming.nodes, nodes);
    for (const type of catalog.changedTypes) {
      await pass.step(async (context) =>
        this.types.applyStates(context, pass.isPreview ? await withVacatedStates(context, type, nodes) : type),
      );
    }

    const { created, updated } = nodes;
    if (!pass.isPreview) await pass.step((context) => followImportedLabels(context, catalog, nodes));
    // Baselines alone would make a change that shows nothing and cannot be undone.
    if (pass.isPreview || (!catalog.hasWritten && !hasWrittenLinks && created.size + updated.size === 0)) return;
    const keys = [...created, ...updated].slice(0, KEYS_ANNOUNCED);
    await pass.step(async (context) => {
      await baselines.save(context);
      announce(context, 'node.imported', { branch: MAIN, keys, created: created.size, updated: updated.size });
    });
  }
}

/** A node whose file already has one of the new labels has followed them. */
async function followImportedLabels(
  context: Context,
  catalog: CatalogImport,
  { created, updated }: NodeImport,
): Promise<void> {
  for (const type of catalog.changedTypes) {
    const before = catalog.before.types.find(({ id }) => id === type.id);
    if (!before) continue;
    const labels = [...newTitles(before, type).values()];
    await followLabels(context, before, type, ({ branch, key, content }) => {
      const isImported = branch === MAIN && (created.has(key) || updated.has(key));
      return isImported && labels.some((label) => findSection(content?.document, label));
    });
  }
}

/** A preview has not moved the nodes that its import would, so the states that those would leave empty are no obstacle. */
async function withVacatedStates(context: Context, type: NodeType, { moved }: NodeImport): Promise<NodeType> {
  const vacated = await statesHeldOnlyBy(context, type.id, [...moved]);
  return { ...type, states: [...type.states, ...vacated.map((id) => ({ ...type.states[0]!, id }))] };
}

export function requireUsableKeys({ nodes, sources }: IncomingKnowledge, fault: ImportLog['fault']): void {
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
