import { Injectable } from '@nestjs/common';
import { containing, cutPage, pageSize, quote, Refusal, resumeAfter, type Context } from '../../../core/index.js';
import { ItemLinks } from '../../items/index.js';
import { SourcesService } from '../catalog/sources.service.js';
import { TypesService } from '../catalog/types.service.js';
import type { Content } from '../content/content.js';
import { livesInSection } from '../content/fit.js';
import { findSection, numberSections } from '../content/sections.js';
import { choices, CONTAINS, keyOf, nodeName, slug } from '../names.js';
import { NodeWork } from '../work/node-work.js';
import { countsOf } from './counts.js';
import { neighboursOf, SUMMARY_COLUMNS, toSummary } from './neighbours.js';
import type {
  FindNodesInput,
  GetNodeInput,
  InBranchInput,
  KbNode,
  KbNodeDetail,
  KnowledgeStatus,
  NeighbourPage,
  NeighboursInput,
  NodePage,
  NodePageInput,
} from './nodes.dto.js';
import { foldForSearch } from './stored-rows.js';
import { LINKS, MANY_NODES, NODES } from './view.js';
import { Views } from './views.js';

@Injectable()
export class NodeReader {
  constructor(
    private readonly views: Views,
    private readonly types: TypesService,
    private readonly sources: SourcesService,
    private readonly work: NodeWork,
    private readonly itemLinks: ItemLinks,
  ) {}

  async status(context: Context, { branch }: InBranchInput): Promise<KnowledgeStatus> {
    const view = await this.views.read(context, branch);
    const { sources } = await this.sources.list(context);
    return {
      branch: view.branch,
      counts: await countsOf(view),
      sources: sources.map((source) => source.id),
      types: [...(await this.types.all(context)).keys()],
    };
  }

  /** A node whose id or title is the whole query comes first; the rest are in the order of their keys. */
  async find(context: Context, input: FindNodesInput): Promise<NodePage> {
    const view = await this.views.read(context, input.branch);
    const query = foldForSearch(input.query ?? '');
    const patterns = query.split(/\s+/).filter(Boolean).map(containing);
    const [afterRank, afterKey] = resumeAfter(input, [0, ''] as [number, string]);
    const found = await view.rows<KbNode & { rank: number }>(
      `SELECT * FROM (
         SELECT ${SUMMARY_COLUMNS}, CASE WHEN $3 = '' OR $3 IN (lower(id), lower(title)) THEN 0 ELSE 1 END AS rank
         FROM ${MANY_NODES} n
         WHERE ($4::text IS NULL OR kind = $4) AND ($5::text IS NULL OR source = $5)
           AND NOT ($6 AND EXISTS (SELECT FROM ${LINKS} l JOIN ${NODES} parent ON parent.key = l.src WHERE l.dst = n.key AND l.relation = '${CONTAINS}'))
           ${patterns.map((_, index) => `AND search_text LIKE $${index + 10}`).join(' ')}
       ) found WHERE rank > $7::bigint OR rank = $7 AND key > $8 ORDER BY rank, key LIMIT $9`,
      [
        query,
        input.kind && slug(input.kind),
        input.source && slug(input.source),
        input.topLevel,
        afterRank,
        afterKey,
        pageSize(input) + 1,
        ...patterns,
      ],
    );
    const { rows, cursor } = cutPage(found, input, (node) => [node.rank, node.key]);
    return { nodes: rows.map((node) => toSummary(node, view)), cursor };
  }

  async legacy(context: Context, input: NodePageInput): Promise<NodePage> {
    const view = await this.views.read(context, input.branch);
    const types = [...(await this.types.all(context)).values()];
    const longFields = Object.fromEntries(
      types.map((type) => [type.id, type.fields.filter(livesInSection).map((field) => field.name)]),
    );
    const found = await view.rows<KbNode>(
      `SELECT ${SUMMARY_COLUMNS} FROM ${NODES} n
       WHERE (content ? 'body' OR content -> 'fields' ?| ARRAY(SELECT jsonb_array_elements_text($3::jsonb -> kind))) AND key > $4
       ORDER BY key LIMIT $5`,
      [JSON.stringify(longFields), ...resumeAfter(input, ['']), pageSize(input) + 1],
    );
    const { rows, cursor } = cutPage(found, input, (node) => [node.key]);
    return { nodes: rows.map((node) => toSummary(node, view)), cursor };
  }

  async get(context: Context, input: GetNodeInput): Promise<KbNodeDetail> {
    const view = await this.views.read(context, input.branch);
    const node = await view.get(keyOf(nodeName(input)));
    const sections = numberSections(node.content?.document).map(({ number, section }) => ({
      number,
      title: section.title,
    }));
    const content = input.section ? onlySection(node.content, input.section) : node.content;
    const [links = []] = await this.itemLinks.of(context, 'node', [node.key]);
    const detail = { ...toSummary(node, view), content, details: node.details, links, sections };
    if (node.state === null) return detail;
    const [[progress], [moves]] = [
      await this.work.progressOf(context, [node.key]),
      await this.work.movesOf(context, [node.key]),
    ];
    return { ...detail, progress: progress ?? undefined, moves };
  }

  async neighbours(context: Context, input: NeighboursInput): Promise<NeighbourPage> {
    const view = await this.views.read(context, input.branch);
    const { key } = await view.get(keyOf(nodeName(input)));
    const after = resumeAfter(input, ['', '', '']);
    const found = await neighboursOf(view, [key], {
      relation: input.relation?.toLowerCase(),
      after,
      limit: pageSize(input) + 1,
    });
    const { rows, cursor } = cutPage(found, input, ({ link }) => [link.relation, link.direction, link.node.key]);
    return { links: rows.map(({ link }) => link), cursor };
  }
}

export function onlySection(content: Content | null, titleOrNumber: string, argument = 'section'): Content {
  const found = findSection(content?.document, titleOrNumber);
  if (found) return { fields: content?.fields ?? {}, document: [found.section] };
  const known = numberSections(content?.document).map(({ number, section }) => `${number} ${section.title}`);
  throw new Refusal(
    'not_found',
    `\`${argument}\` ${quote(titleOrNumber)} is not a section of this node. Its sections are: ${choices(known)}.`,
  );
}
