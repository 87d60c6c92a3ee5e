// A long-text or diagram field is the section that has its label as title, so a new label renames that section.
import { groupBy, inChunks, type Context } from '../../../core/index.js';
import type { Content } from '../content/content.js';
import { livesInSection, type TypeRules } from '../content/fit.js';
import { identified } from '../content/identity.js';
import { isSection } from '../content/sections.js';
import type { StoredNode } from '../graph/rows.js';
import { storedNodes } from '../graph/stored-rows.repository.js';
import { writeGraph } from '../transition/graph-writer.repository.js';
import { Transition } from '../transition/transition.js';
import { unmergedRowsOf } from './catalog.repository.js';

const NODES_AT_ONCE = 100;

/** Renames the sections on main and in every unmerged branch, with its bases. The caller holds the knowledge lock. */
export async function followLabels(
  context: Context,
  before: TypeRules,
  after: TypeRules,
  isDone: (node: StoredNode) => boolean = () => false,
): Promise<void> {
  const titles = newTitles(before, after);
  if (titles.size === 0) return;
  for (const [branch, rows] of groupBy(await unmergedRowsOf(context, after.id), (row) => row.branch)) {
    for (const keys of inChunks(
      rows.map(({ key }) => key),
      NODES_AT_ONCE,
    )) {
      const stored = await storedNodes(context, branch, keys);
      const nodes = stored.filter((node) => !isDone(node)).flatMap((node) => retitledNode(node, titles) ?? []);
      const graph = { branch, types: new Map([[after.id, after]]), nodes: stored, links: [] };
      await writeGraph(context, new Transition(graph, { nodes }, { kind: 'relabelling' }));
    }
  }
}

/** Returns each new label by the old one, in lower case. */
export function newTitles(before: TypeRules, after: TypeRules): Map<string, string> {
  const labels = new Map(after.fields.filter(livesInSection).map(({ name, label }) => [name, label]));
  const changed = before.fields
    .filter(livesInSection)
    .filter(({ name, label }) => (labels.get(name) ?? label) !== label);
  return new Map(changed.map(({ name, label }) => [label.toLowerCase(), labels.get(name)!]));
}

function retitledNode(node: StoredNode, titles: Map<string, string>): StoredNode | undefined {
  const [content, ofBase] = [retitled(node.content, titles), retitled(node.base?.content, titles)];
  if (!content && !ofBase) return undefined;
  return { ...node, content: content ?? node.content, base: ofBase ? { ...node.base!, content: ofBase } : node.base };
}

function retitled(content: Content | null | undefined, titles: Map<string, string>): Content | undefined {
  if (!content?.document?.some((piece) => isSection(piece) && titles.has(piece.title.toLowerCase()))) return undefined;
  const document = identified(content.document).map((piece) =>
    isSection(piece) ? { ...piece, title: titles.get(piece.title.toLowerCase()) ?? piece.title } : piece,
  );
  return { ...content, document };
}
