import { count, type Context } from '../../../core/index.js';
import { describeLink, dropLinks, putLinks, slotOf, storedLinks, type Link } from '../graph/stored-rows.js';
import { View } from '../graph/view.js';
import { CONTAINS, keyOf, MAIN } from '../names.js';
import type { Baselines } from './baselines.js';
import { batchesOf, readInBatches } from './batches.js';
import type { ImportLog, IncomingNode, Place } from './incoming.js';
import type { NodeImport } from './node-import.js';

const identityOf = ({ src, relation, dst }: Link): string => `${src}\n${relation}\n${dst}`;

/** Adds the links that are new in the file, and removes those that an earlier import made and the file has lost. */
export class LinkImport {
  private readonly added: Link[] = [];
  private removed: Link[] = [];
  private bySlot = new Map<string, Link>();
  private parentOf = new Map<string, string>();
  private parents = new Set<string>();
  private importedBefore = new Map<string, Link>();

  constructor(
    private readonly context: Context,
    private readonly log: ImportLog,
    private readonly baselines: Baselines,
    private readonly nodes: Pick<NodeImport, 'present' | 'created'>,
  ) {}

  get hasWritten(): boolean {
    return this.added.length + this.removed.length > 0;
  }

  async run(nodes: IncomingNode[]): Promise<void> {
    const declaring = nodes.filter((node) => !node.isPlaceholder || node.links.length > 0);
    const wanted = new Map(
      declaring.flatMap(({ links, where }) => links.map((link) => [identityOf(link), { link, where }])),
    );
    await this.load(
      declaring,
      [...wanted.values()].map(({ link }) => link),
    );

    this.removed = [...this.importedBefore.values()].filter(
      (link) => !wanted.has(identityOf(link)) && this.exists(link),
    );
    for (const link of this.removed) this.remove(link);
    for (const { link, where } of wanted.values()) this.consider(link, where);
    await this.write();

    for (const node of declaring) {
      const item = `links:${keyOf(node)}`;
      const known = node.links.filter((link) => this.exists(link) || this.importedBefore.has(identityOf(link)));
      if (known.length > 0 || this.baselines.get(item)) this.baselines.set(item, known);
    }
  }

  private async load(declaring: IncomingNode[], wanted: Link[]): Promise<void> {
    const { context, baselines } = this;
    const items = declaring.map((node) => `links:${keyOf(node)}`);
    await baselines.load(items);
    const before = items.flatMap((item) => baselines.get<Link[]>(item) ?? []);
    this.importedBefore = new Map(before.map((link) => [identityOf(link), link]));
    const stored = await readInBatches([...wanted, ...before], (links) => storedLinks(context, MAIN, links));
    this.bySlot = new Map(stored.map((link) => [slotOf(link), link]));
    const containers = new Set(wanted.filter(({ relation }) => relation === CONTAINS).map(({ src }) => src));
    const above = await readInBatches(containers, (keys) => new View(context, MAIN).ancestry(keys));
    this.parentOf = new Map(above.map(({ src, dst }) => [dst, src]));
    this.parents = new Set(this.parentOf.values());
  }

  private exists(link: Link): boolean {
    return this.bySlot.get(slotOf(link))?.src === link.src;
  }

  private remove(link: Link): void {
    this.bySlot.delete(slotOf(link));
    if (link.relation === CONTAINS) this.parentOf.delete(link.dst);
    this.log.tally.count('link', 'updated');
    this.log.tally.remark(undefined, `The link ${describeLink(link)} is no longer in the file, and was removed.`);
  }

  private consider(link: Link, where: Place | undefined): void {
    const { tally } = this.log;
    if (this.exists(link)) return tally.count('link', 'unchanged');
    const reason = this.reasonToRefuse(link);
    if (reason) return tally.skip('link', where, `The link ${describeLink(link)} was left out: ${reason}.`);
    tally.count('link', 'created');
    this.added.push(link);
    this.bySlot.set(slotOf(link), link);
    if (link.relation !== CONTAINS) return;
    this.parentOf.set(link.dst, link.src);
    this.parents.add(link.src);
  }

  private reasonToRefuse(link: Link): string | undefined {
    const { present, created } = this.nodes;
    const ends = [link.src, link.dst];
    if (link.src === link.dst) return 'a node cannot link to itself';
    if (!ends.every((key) => present.has(key))) return 'one of its ends was deleted here';
    if (this.importedBefore.has(identityOf(link)) && !ends.some((key) => created.has(key)))
      return 'it was removed here after it was imported';
    if (link.relation !== CONTAINS) return undefined;
    const parent = this.bySlot.get(slotOf(link))?.src;
    if (parent) return `a node has one parent, and this one is in ${parent}`;
    return this.isAbove(link.dst, link.src) ? 'it would close a cycle' : undefined;
  }

  private isAbove(upper: string, lower: string): boolean {
    if (!this.parents.has(upper)) return false;
    let key: string | undefined = lower;
    while (key && key !== upper) key = this.parentOf.get(key);
    return key === upper;
  }

  private async write(): Promise<void> {
    for (const batch of batchesOf(this.removed)) await dropLinks(this.context, MAIN, batch);
    let written = 0;
    for (const batch of batchesOf(this.added)) {
      await putLinks(
        this.context,
        MAIN,
        batch.map((link) => ({ ...link, details: {}, deleted: false, baseSrc: null })),
      );
      this.log.progress(count((written += batch.length), 'link'));
    }
  }
}
