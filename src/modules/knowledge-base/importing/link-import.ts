import { count, type Context } from '../../../core/index.js';
import { readInBatches } from '../batches.js';
import { ancestry } from '../graph/overlay.repository.js';
import { describeLink, endsOf, type Link } from '../graph/rows.js';
import { storedLinks } from '../graph/stored-rows.repository.js';
import { keyOf, MAIN } from '../names.js';
import { writeGraph } from '../transition/graph-writer.repository.js';
import { parentsIn } from '../transition/prepare.js';
import { Transition } from '../transition/transition.js';
import { violationsOf, type Violation } from '../transition/violations.js';
import type { Baselines } from './baselines.js';
import type { ImportLog, IncomingNode } from './incoming.js';
import type { NodeImport } from './node-import.js';

const REASONS = {
  self_link: 'a node cannot link to itself',
  missing_end: 'one of its ends was deleted here',
  cycle: 'it would close a cycle',
};

const identityOf = ({ src, relation, dst }: Link): string => `${src}\n${relation}\n${dst}`;
const byIdentity = (links: Link[]): Map<string, Link> => new Map(links.map((link) => [identityOf(link), link]));
const itemOf = (node: IncomingNode): string => `links:${keyOf(node)}`;

/**
 * Adds the links that are new in the file, and removes those that an earlier import made and the file has lost. Returns
 * whether it wrote any.
 */
export async function importLinks(
  context: Context,
  { tally, progress }: ImportLog,
  baselines: Baselines,
  nodes: IncomingNode[],
  { present, created }: Pick<NodeImport, 'present' | 'created'>,
): Promise<boolean> {
  const declaring = nodes.filter((node) => !node.isPlaceholder || node.links.length > 0);
  const inFile = new Map(
    declaring.flatMap(({ links, where }) => links.map((link) => [identityOf(link), { link, where }])),
  );
  const declared = [...inFile.values()].map(({ link }) => link);
  await baselines.load(declaring.map(itemOf));
  const imported = byIdentity(declaring.flatMap((node) => baselines.get<Link[]>(itemOf(node)) ?? []));
  const stored = await readInBatches([...declared, ...imported.values()], (like) => storedLinks(context, MAIN, like));
  const above = await readInBatches(parentsIn(declared), (keys) => ancestry({ context, branch: MAIN }, keys));
  const existing = byIdentity(stored);

  const deletedLinks = [...imported].flatMap(([id, link]) => (existing.has(id) && !inFile.has(id) ? link : []));
  const absent = declared.filter((link) => !existing.has(identityOf(link)));
  const wasRemovedHere = (link: Link): boolean =>
    imported.has(identityOf(link)) && endsOf(link).every((key) => present.has(key) && !created.has(key));
  const transition = new Transition(
    { branch: MAIN, types: new Map(), nodes: [], links: [...stored, ...above], otherKeys: present },
    { links: absent.filter((link) => !wasRemovedHere(link)), deletedLinks },
    { kind: 'import' },
  );
  const leftOut = reasonsIn(transition.violations);
  for (const link of absent.filter(wasRemovedHere))
    leftOut.set(identityOf(link), 'it was removed here after it was imported');

  for (const link of deletedLinks) {
    tally.count('link', 'updated');
    tally.remark(undefined, `The link ${describeLink(link)} is no longer in the file, and was removed.`);
  }
  for (const [id, { link, where }] of inFile) {
    if (leftOut.has(id)) tally.skip('link', where, `The link ${describeLink(link)} was left out: ${leftOut.get(id)}.`);
    else tally.count('link', existing.has(id) ? 'unchanged' : 'created');
  }
  await writeGraph(context, transition, (total) => progress(count(total, 'link')));

  for (const node of declaring) {
    const known = node.links.filter((link) => !leftOut.has(identityOf(link)) || imported.has(identityOf(link)));
    if (known.length > 0 || baselines.get(itemOf(node))) baselines.set(itemOf(node), known);
  }
  return transition.writes.savedLinks.size + deletedLinks.length > 0;
}

/** Returns why each link was left out, by its identity. */
function reasonsIn(violations: Violation[]): Map<string, string> {
  return new Map(
    violationsOf(violations, 'self_link', 'missing_end', 'second_parent', 'cycle').map((each) => [
      identityOf(each.link),
      each.rule === 'second_parent' ? `a node has one parent, and this one is in ${each.parent}` : REASONS[each.rule],
    ]),
  );
}
