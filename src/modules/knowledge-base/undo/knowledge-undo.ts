import { Injectable } from '@nestjs/common';
import type { Context, Shape } from '../../../core/index.js';
import { TableWriter, type Plan } from '../../history/index.js';
import { BranchEntity, CommitEntity } from '../branches/branch.entity.js';
import { CATALOG, CATALOG_NOUNS, catalogReverters } from '../catalog/catalog-writer.js';
import { keysWithoutTypeOrSource } from '../catalog/catalog.repository.js';
import { followLabels } from '../catalog/relabelling.js';
import { SourceEntity } from '../catalog/source.entity.js';
import { TypeEntity } from '../catalog/type.entity.js';
import { TypesService, type Types } from '../catalog/types.service.js';
import { NodeEntity } from '../graph/node.entity.js';
import { announce } from '../knowledge-base.events.js';
import { MoveEntity } from '../work/move.entity.js';
import { BranchUndo } from './branch-undo.js';
import { collideOnNodes, revertGraph } from './graph-undo.js';

/** Each may be referred to by those after it, so rows come back in this order and go in the reverse. */
const PLAIN_TABLES: Shape[] = [BranchEntity, CommitEntity, MoveEntity];

@Injectable()
export class KnowledgeUndo {
  constructor(
    private readonly types: TypesService,
    private readonly branches: BranchUndo,
  ) {}

  async revert(context: Context, plan: Plan): Promise<void> {
    await this.branches.prepare(context, plan);
    const writers = [
      ...catalogReverters(context, plan),
      ...PLAIN_TABLES.map((table) => new TableWriter(context.db, table, plan.steps(table))),
    ];
    for (const writer of writers) await writer.restore();
    for (const writer of writers) await writer.update();
    for (const writer of writers.toReversed()) await writer.remove();
    for (const noun of CATALOG_NOUNS) {
      for (const { to, row } of plan.steps(CATALOG[noun]))
        announce(context, `${noun}.${to ? 'saved' : 'deleted'}`, { id: row.id });
    }

    const types = await this.types.all(context);
    await revertGraph(context, plan, types);
    await followRestoredLabels(context, plan);
    await this.branches.requireEmptied(context, plan);
    await this.requireCatalogFits(context, plan, types);
    this.branches.announce(context, plan);
  }

  private async requireCatalogFits(context: Context, plan: Plan, types: Types): Promise<void> {
    const nodes = plan.steps(NodeEntity).flatMap(({ to }) => to ?? []);
    const idsIn = (entity: Shape<{ id: string }>): string[] => plan.steps(entity).map(({ row }) => row.id);
    const kinds = new Set([...idsIn(TypeEntity), ...nodes.map(({ kind }) => kind)]);
    for (const type of types.values()) if (kinds.has(type.id)) await this.types.applyStates(context, type);

    const deletedTypes = idsIn(TypeEntity).filter((id) => !types.has(id));
    const sources = new Set([...idsIn(SourceEntity), ...nodes.map(({ source }) => source)]);
    const stranded = await keysWithoutTypeOrSource(context, deletedTypes, [...sources]);
    collideOnNodes(stranded, 'would be left without its type or its source');
  }
}

/** The plan has dealt with its own rows. Those that were written since the labels changed are not among them. */
async function followRestoredLabels(context: Context, plan: Plan): Promise<void> {
  const planned = new Set(plan.steps(NodeEntity).map(({ row }) => `${row.branch}/${row.key}`));
  for (const { from, to } of plan.steps(TypeEntity))
    if (from && to) await followLabels(context, from, to, ({ branch, key }) => planned.has(`${branch}/${key}`));
}
