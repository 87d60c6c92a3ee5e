import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { groupBy, type Context } from '../../../core/index.js';
import { findBranch } from '../branches/branch-status.js';
import type { BranchEntity } from '../branches/branch.entity.js';
import type { Persona } from '../catalog/personas.dto.js';
import { PersonasService } from '../catalog/personas.service.js';
import { TypesService } from '../catalog/types.service.js';
import { snapshotOf, type Snapshot } from '../content/content.js';
import { fenced, nodeMarkdown } from '../content/markdown.js';
import { describeLink, type StoredLink, type StoredNode } from '../graph/rows.js';
import { storedLinks, storedNodes } from '../graph/stored-rows.repository.js';
import { View } from '../graph/view.js';
import { keyOf, MAIN, parseKey } from '../names.js';
import { lineDiff } from './line-diff.js';
import { describePath } from './merge-plan.js';
import type {
  BranchContextInput,
  BranchDiff,
  BranchReport,
  ChangeKind,
  CompareInput,
  LinkChange,
  NodeChange,
} from './merge.dto.js';
import { MergeService } from './merge.service.js';
import { differingPaths } from './three-way.js';

const UNASSIGNED: Persona = { id: '', name: 'For every reader', description: '' };

/** The ways of reading what a branch changes. A merged branch keeps its rows, so it can still be read against its base. */
@Injectable()
export class ReviewService {
  constructor(
    private readonly merges: MergeService,
    private readonly types: TypesService,
    private readonly personas: PersonasService,
  ) {}

  async diff(context: Context, id: string): Promise<BranchDiff> {
    const branch = await findBranch(context, id);
    return {
      id: branch.id,
      changes: (await changedNodes(context, branch)).map(toNodeChange),
      links: (await storedLinks(context, branch.id)).map(toLinkChange),
      conflicts: branch.status === 'merged' ? [] : (await this.merges.plan(context, branch.id)).conflicts,
    };
  }

  async compare(context: Context, { id, node }: CompareInput): Promise<BranchReport> {
    const branch = await findBranch(context, id);
    const key = keyOf(parseKey(node, 'node'));
    const [own] = await storedNodes(context, branch.id, [key]);
    if (!own) {
      await new View(context, MAIN).get(key);
      return { markdown: `The branch ${branch.id} does not change ${key}.` };
    }
    const before = (await asIs(context, branch, [own])).get(key);
    const [left, right] = [before, toBe(own)].map((side) => (side ? nodeMarkdown(side, { numbered: false }) : ''));
    const diff = lineDiff(left!, right!);
    const body = diff ? fenced(`--- ${MAIN}\n+++ ${branch.id}\n${diff}`, 'diff') : 'Both now read the same.';
    const hasMoved = !isDeepStrictEqual(before ?? null, own.base);
    const note = hasMoved
      ? "\n\nMain has changed this node since the branch did. A merge keeps main's changes where they do not conflict."
      : '';
    return { markdown: `# ${key}: ${changeOf(own)} in ${branch.id}\n\n${body}${note}` };
  }

  async context(context: Context, { id, personas: wanted = [] }: BranchContextInput): Promise<BranchReport> {
    const branch = await findBranch(context, id);
    const readers: Persona[] = wanted.length > 0 ? [] : [...(await this.personas.list(context)).personas, UNASSIGNED];
    for (const persona of new Set(wanted)) readers.push(await this.personas.get(context, persona, 'personas'));
    const types = await this.types.all(context);
    const nodes = await changedNodes(context, branch);
    const before = await asIs(context, branch, nodes);
    const byReader = groupBy(nodes, (node) => types.get(node.kind)?.persona ?? UNASSIGNED.id);
    const chapters = readers.flatMap((reader) => {
      const topics = byReader.get(reader.id) ?? [];
      return topics.length > 0
        ? [`## ${reader.name}`, ...topics.flatMap((own) => asIsToBe(own, before.get(own.key)))]
        : [];
    });
    const links = wanted.length > 0 ? [] : (await storedLinks(context, branch.id)).map(toLinkChange);
    const parts = [
      `# ${branch.name}`,
      branch.description,
      branch.workItem && `Work item: ${branch.workItem}`,
      ...chapters,
      links.length > 0 && `## Links\n\n${links.map((link) => `- ${link.change}: ${describeLink(link)}`).join('\n')}`,
      chapters.length + links.length === 0 && `It changes nothing${wanted.length > 0 ? ' for these personas' : ''}.`,
    ];
    return { markdown: parts.filter(Boolean).join('\n\n') };
  }
}

async function changedNodes(context: Context, { id }: BranchEntity): Promise<StoredNode[]> {
  return (await storedNodes(context, id)).filter((own) => own.deleted || !isDeepStrictEqual(toBe(own), own.base));
}

/** Returns main as it is now, or for a merged branch as the branch found it. */
async function asIs(
  context: Context,
  { status }: BranchEntity,
  nodes: StoredNode[],
): Promise<Map<string, Snapshot | null>> {
  if (status === 'merged') return new Map(nodes.map((own) => [own.key, own.base]));
  const onMain = await storedNodes(
    context,
    MAIN,
    nodes.map((own) => own.key),
  );
  return new Map(onMain.map((node) => [node.key, snapshotOf(node)]));
}

function toBe(own: StoredNode): Snapshot | null {
  return own.deleted ? null : snapshotOf(own);
}

function changeOf({ deleted, base }: StoredNode): ChangeKind {
  if (deleted) return 'removed';
  return base ? 'changed' : 'added';
}

function toNodeChange(own: StoredNode): NodeChange {
  const parts = own.base && !own.deleted ? differingPaths(own.base, snapshotOf(own)).map(describePath) : undefined;
  return { node: own.key, title: own.title, change: changeOf(own), parts };
}

function toLinkChange({ src, relation, dst, deleted, baseSrc }: StoredLink): LinkChange {
  if (deleted) return { src, relation, dst, change: 'removed' };
  return baseSrc
    ? { src, relation, dst, change: 'changed', movedFrom: baseSrc }
    : { src, relation, dst, change: 'added' };
}

/** Each side is quoted, so that a node's own headings cannot pass for the report's. */
function asIsToBe(own: StoredNode, before: Snapshot | null | undefined): string[] {
  const quoted = (side: Snapshot | null | undefined, otherwise: string): string =>
    side ? nodeMarkdown(side, { level: 4 }).replaceAll(/^/gm, '> ') : otherwise;
  return [
    `### ${own.key} (${changeOf(own)})`,
    '**As is**',
    quoted(before, 'It does not exist.'),
    '**To be**',
    quoted(toBe(own), 'It is removed.'),
  ];
}
