import { integer, json, list, NoInput, number, relation, shape, watch, type Relation } from '../../core/index.js';
import { KbBranch } from './branches/branches.dto.js';
import { NodeType } from './catalog/types.dto.js';
import { TypesService } from './catalog/types.service.js';
import { withoutIds } from './content/identity.js';
import { documentMarkdown } from './content/markdown.js';
import { KNOWLEDGE_SUBJECT } from './knowledge-base.events.js';
import { NodeLoader } from './graph/node-loader.js';
import { KbNode, MARKDOWN, Neighbour } from './graph/nodes.dto.js';
import { KnowledgeChange } from './graph/status.dto.js';
import { BranchDiff } from './merge/merge.dto.js';
import { MergeService } from './merge/merge.service.js';
import { ReviewService } from './merge/review.service.js';
import { READ_KNOWLEDGE } from './permissions.js';
import { NodeWork } from './work/node-work.js';
import { WorkItems } from './work/work-items.js';
import { WorkItem } from './work/work-provider.js';

const onNode = { on: KbNode, permission: READ_KNOWLEDGE };
const NODE = shape(() => KbNode);

export const KNOWLEDGE_RELATIONS: Relation[] = [
  relation({
    ...onNode,
    name: 'content',
    summary: 'Its fields and document; null for a pointer',
    type: json(),
    optional: true,
    service: NodeLoader,
    portion: 100,
    load: async (loader, context, nodes) =>
      (await loader.contents(context, nodes)).map((content) => withoutIds(content)),
  }),
  relation({
    ...onNode,
    name: 'markdown',
    summary: 'Its document alone. Send an edit back as markdown, with this as baseMarkdown',
    type: MARKDOWN,
    service: NodeLoader,
    portion: 100,
    load: async (loader, context, nodes) => (await loader.contents(context, nodes)).map(documentMarkdown),
  }),
  relation({
    ...onNode,
    name: 'neighbours',
    summary: 'Its links, in the branch where it was read',
    type: list(shape(() => Neighbour)),
    service: NodeLoader,
    load: (loader, context, nodes) => loader.neighbours(context, nodes),
  }),
  relation({
    ...onNode,
    name: 'children',
    summary: 'The nodes that it contains',
    type: list(NODE),
    service: NodeLoader,
    load: (loader, context, nodes) => loader.tree(context, nodes, 'out'),
  }),
  relation({
    ...onNode,
    name: 'parent',
    summary: 'The node that contains it',
    type: NODE,
    optional: true,
    service: NodeLoader,
    load: async (loader, context, nodes) => (await loader.tree(context, nodes, 'in')).map(([parent]) => parent),
  }),
  relation({
    ...onNode,
    name: 'type',
    summary: 'Its type; null for a pointer',
    type: shape(() => NodeType),
    optional: true,
    service: TypesService,
    async load(types, context, nodes) {
      const all = await types.all(context);
      return nodes.map((node) => all.get(node.kind));
    },
  }),
  relation({
    ...onNode,
    name: 'progress',
    summary: 'For work, from 0 to 1',
    type: number(),
    optional: true,
    service: NodeWork,
    load: (work, context, nodes) =>
      work.progressOf(
        context,
        nodes.map((node) => node.key),
      ),
  }),
  relation({
    on: KbBranch,
    name: 'work',
    summary: 'The work item that gates it',
    type: shape(() => WorkItem),
    optional: true,
    permission: READ_KNOWLEDGE,
    service: WorkItems,
    load: (items, context, branches) =>
      items.find(
        context,
        branches.map((branch) => branch.workItem),
      ),
  }),
  relation({
    on: KbBranch,
    name: 'conflictCount',
    summary: 'How many conflicts merging it now would meet; branchDiff has them',
    type: integer(),
    permission: READ_KNOWLEDGE,
    service: MergeService,
    async load(merges, context, branches) {
      const counts: number[] = [];
      for (const { id, status } of branches) {
        counts.push(status === 'open' ? (await merges.plan(context, id)).conflicts.length : 0);
      }
      return counts;
    },
  }),
  relation({
    on: KbBranch,
    name: 'diff',
    summary: 'What its merge does to main, and the conflicts that it would meet',
    type: shape(() => BranchDiff),
    permission: READ_KNOWLEDGE,
    service: ReviewService,
    async load(review, context, branches) {
      const diffs: BranchDiff[] = [];
      for (const { id } of branches) diffs.push(await review.diff(context, id));
      return diffs;
    },
  }),
];

export const knowledgeChanged = watch({
  name: 'knowledgeChanged',
  summary: "Follow the changes to the workspace's knowledge, on main and in every branch",
  permission: READ_KNOWLEDGE,
  input: NoInput,
  output: KnowledgeChange,
  service: NodeLoader,
  families: ['node', 'branch', 'type', 'persona', 'source', 'item_link'],
  matches: (event) => event.subject === KNOWLEDGE_SUBJECT,
  present: async (_loader, _context, { type, data }) => ({
    type,
    branch: 'branch' in data ? data.branch : undefined,
    keys: ('keys' in data && data.keys) || [],
  }),
});
