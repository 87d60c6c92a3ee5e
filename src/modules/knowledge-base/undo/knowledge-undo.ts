import { Injectable } from '@nestjs/common';
import { groupBy, type Context, type Shape } from '../../../core/index.js';
import { collideOn, TableWriter, type Plan } from '../../history/index.js';
import { BranchEntity, CommitEntity } from '../branches/branch.entity.js';
import { PersonaEntity } from '../catalog/persona.entity.js';
import { SourceEntity } from '../catalog/source.entity.js';
import { TypeEntity } from '../catalog/type.entity.js';
import { TypesService } from '../catalog/types.service.js';
import { announce } from '../events.js';
import { LinkEntity } from '../graph/link.entity.js';
import { NodeEntity } from '../graph/node.entity.js';
import { deleteFromMain, dropNodes, putNodes } from '../graph/stored-rows.js';
import { MAIN } from '../names.js';
import { MoveEntity } from '../work/move.entity.js';
import { BranchUndo } from './branch-undo.js';
import { requireBothEnds, requireFit, requireNoCycles, type LinkStep, type NodeStep } from './graph-rules.js';

/** Each may be referred to by those after it, so rows come back in this order and go in the reverse. */
const PLAIN_TABLES: Shape[] = [
  SourceEntity,
  PersonaEntity,
  TypeEntity,
  BranchEntity,
  CommitEntity,
  LinkEntity,
  MoveEntity,
];
const CATALOG: Record<string, Shape<{ id: string }>> = {
  source: SourceEntity,
  persona: PersonaEntity,
  type: TypeEntity,
};

@Injectable()
export class KnowledgeUndo {
  constructor(
    private readonly types: TypesService,
    private readonly branches: BranchUndo,
  ) {}

  async revert(context: Context, plan: Plan): Promise<void> {
    const nodes: NodeStep[] = plan.steps(NodeEntity);
    const links: LinkStep[] = plan.steps(LinkEntity);
    await this.branches.prepare(context, plan);
    const writers = PLAIN_TABLES.map((table) => new TableWriter(context.db, table, plan.steps(table)));
    for (const writer of writers) await writer.restore();
    for (const writer of writers) await writer.update();
    for (const writer of writers.toReversed()) await writer.remove();
    await this.writeNodes(context, nodes, links);

    await requireNoCycles(context, links);
    await this.branches.requireEmptied(context, plan);
    await this.requireCatalogFits(context, plan, nodes);
    announceAll(context, plan, nodes, links);
    const onMain = nodes.filter(({ row }) => row.branch === MAIN).map(({ row }) => row.key);
    this.branches.announce(context, plan, onMain);
  }

  private async writeNodes(context: Context, nodes: NodeStep[], links: LinkStep[]): Promise<void> {
    const byBranch = groupBy(nodes, ({ row }) => row.branch);
    for (const [branch, steps] of byBranch) {
      const saved = steps.flatMap(({ from, to }) => (to ? [{ ...to, version: (from ?? to).version + 1 }] : []));
      await putNodes(context, branch, saved);
    }
    await requireBothEnds(context, nodes, links);
    for (const [branch, steps] of byBranch) {
      const keys = steps.filter(({ to }) => !to).map(({ row }) => row.key);
      await (branch === MAIN ? deleteFromMain(context, keys) : dropNodes(context, branch, keys));
    }
  }

  private async requireCatalogFits(context: Context, plan: Plan, nodes: NodeStep[]): Promise<void> {
    const types = await this.types.all(context);
    requireFit(nodes, types);
    const idsIn = (entity: Shape<{ id: string }>): string[] => plan.steps(entity).map(({ row }) => row.id);
    const kinds = new Set([...idsIn(TypeEntity), ...nodes.flatMap(({ to }) => to?.kind ?? [])]);
    for (const type of types.values()) if (kinds.has(type.id)) await this.types.carryWorkOver(context, type);

    const sources = new Set([...idsIn(SourceEntity), ...nodes.flatMap(({ to }) => to?.source ?? [])]);
    const stranded = await context.db.rows<{ key: string }>(
      `SELECT DISTINCT key FROM kb_nodes WHERE workspace_id = $1 AND NOT deleted AND kind = ANY($2) AND content IS NOT NULL
       UNION SELECT key FROM unnest($3::text[]) wanted, kb_nodes WHERE workspace_id = $1 AND NOT deleted AND source = wanted
         AND NOT EXISTS (SELECT FROM kb_sources s WHERE s.workspace_id = $1 AND s.id = wanted)`,
      [context.actor.workspace.id, idsIn(TypeEntity).filter((id) => !types.has(id)), [...sources]],
    );
    collideOn(
      stranded.map(({ key }) => `node:${key}`),
      'would be left without its type or its source',
    );
  }
}

function announceAll(context: Context, plan: Plan, nodes: NodeStep[], links: LinkStep[]): void {
  for (const [noun, table] of Object.entries(CATALOG)) {
    for (const { to, row } of plan.steps(table))
      announce(context, `${noun}.${to ? 'saved' : 'deleted'}`, { id: row.id });
  }
  const touched = [
    ...nodes.map(({ row }) => ({ branch: row.branch, keys: [row.key] })),
    ...links.map(({ row }) => ({ branch: row.branch, keys: [row.src, row.dst] })),
  ];
  for (const [branch, own] of groupBy(touched, (step) => step.branch)) {
    announce(context, 'node.reverted', { branch, keys: [...new Set(own.flatMap(({ keys }) => keys))] });
  }
  for (const { from, to } of nodes) {
    if (!from?.state || !to?.state || from.state === to.state) continue;
    announce(context, 'node.moved', { branch: MAIN, keys: [to.key], title: to.title, from: from.state, to: to.state });
  }
}
