import { snapshotOf } from '../content/content.js';
import { readsSame } from '../content/identity.js';
import { slotOf, type Link, type StoredLink, type StoredNode } from '../graph/rows.js';
import { CONTAINS, MAIN } from '../names.js';
import type { Before } from './change.js';

/** One branch's rows to write, by key and by slot. A slot that is both dropped and saved is dropped first. */
export interface Writes {
  savedNodes: Map<string, StoredNode>;
  droppedNodes: Set<string>;
  savedLinks: Map<string, StoredLink>;
  droppedLinks: Map<string, Link>;
}

class Rows {
  readonly nodes = new Map<string, StoredNode>();
  readonly links = new Map<string, StoredLink>();
}

/** A working copy of `Before`. It shows the graph as the writes so far leave it, and collects those writes. */
export class Draft {
  readonly writes: Writes = {
    savedNodes: new Map(),
    droppedNodes: new Set(),
    savedLinks: new Map(),
    droppedLinks: new Map(),
  };
  private readonly own = new Rows();
  /** These are main's rows beneath a branch. Nothing is beneath main itself. */
  private readonly beneath = new Rows();
  /** The nodes that contain others, or once did. */
  private readonly parents = new Set<string>();

  /** With `copiesOnWrite`, a branch's bases and tombstones are worked out here. Otherwise rows are stored as given. */
  constructor(
    private readonly before: Before,
    private readonly copiesOnWrite: boolean,
  ) {
    const rowsOf = ({ branch }: { branch: string }): Rows => (branch === before.branch ? this.own : this.beneath);
    for (const node of before.nodes) rowsOf(node).nodes.set(node.key, node);
    for (const link of before.links) {
      rowsOf(link).links.set(slotOf(link), link);
      if (link.relation === CONTAINS) this.parents.add(link.src);
    }
  }

  get isMain(): boolean {
    return this.before.branch === MAIN;
  }

  ownRow(key: string): StoredNode | undefined {
    return this.own.nodes.get(key);
  }

  node(key: string): StoredNode | undefined {
    const row = this.own.nodes.get(key) ?? this.beneath.nodes.get(key);
    return row?.deleted ? undefined : row;
  }

  has(key: string): boolean {
    return Boolean(this.node(key) ?? this.before.otherKeys?.has(key));
  }

  linkIn(slot: string): StoredLink | undefined {
    const [own, onMain] = [this.own.links.get(slot), this.beneath.links.get(slot)];
    if (own && !own.deleted) return own;
    return own?.src === onMain?.src ? undefined : onMain;
  }

  links(): StoredLink[] {
    const slots = new Set([...this.own.links.keys(), ...this.beneath.links.keys()]);
    return [...slots].flatMap((slot) => this.linkIn(slot) ?? []);
  }

  /** Returns the links that lead from the link's parent up to its child, if they make a cycle with it. */
  cycleAbove({ src, relation, dst }: Link): Link[] | undefined {
    // Passing over a child that contains nothing keeps the import of a deep tree linear.
    if (relation !== CONTAINS || !this.parents.has(dst)) return undefined;
    const above = new Set<Link>();
    for (let key = src; key !== dst;) {
      const link = this.linkIn(slotOf({ src, relation, dst: key }));
      if (!link || above.has(link)) return undefined;
      above.add(link);
      key = link.src;
    }
    return [...above];
  }

  saveNode(node: StoredNode): void {
    if (!this.copiesOnWrite) return this.putNode(node);
    const [own, onMain] = [this.own.nodes.get(node.key), this.beneath.nodes.get(node.key)];
    const mainHas = onMain ? snapshotOf(onMain) : null;
    // Where the branch agrees with main again it holds nothing, and so follows main from here on.
    if (readsSame(node.deleted ? null : snapshotOf(node), mainHas)) return this.dropNode(node.key);
    const base = own ? own.base : mainHas;
    // Content that has returned to its base takes back the base's section ids, so that it is not counted as a change.
    const content = base && readsSame(node.content, base.content) ? base.content : node.content;
    this.putNode({ ...node, content, base });
  }

  deleteNode(key: string): void {
    if (!this.copiesOnWrite) return this.dropNode(key);
    const node = this.node(key);
    if (node) this.saveNode({ ...node, deleted: true });
  }

  saveLink(link: StoredLink): void {
    if (!this.copiesOnWrite) return this.putLink(link);
    const [own, onMain] = [this.own.links.get(slotOf(link)), this.beneath.links.get(slotOf(link))];
    if (onMain?.src === link.src) return this.dropLink(link);
    const firstSeen = own ? baseOf(own) : onMain?.src;
    // Going back to a parent that main has since left is a change against main as it is now.
    this.putLink({ ...link, baseSrc: (firstSeen === link.src ? onMain?.src : firstSeen) ?? null });
  }

  deleteLink(link: Link): void {
    const [shown, onMain] = [this.linkIn(slotOf(link)), this.beneath.links.get(slotOf(link))];
    this.dropLink(link);
    // Main's link needs a tombstone if it is the one deleted, or the one that the deleted link had replaced.
    if (this.copiesOnWrite && onMain && [link.src, shown?.baseSrc].includes(onMain.src))
      this.putLink({ ...onMain, deleted: true });
  }

  private putNode(node: StoredNode): void {
    const row = { ...node, branch: this.before.branch };
    this.own.nodes.set(row.key, row);
    this.writes.savedNodes.set(row.key, row);
  }

  private dropNode(key: string): void {
    this.own.nodes.delete(key);
    this.writes.savedNodes.delete(key);
    this.writes.droppedNodes.add(key);
  }

  private putLink(link: StoredLink): void {
    const [slot, row] = [slotOf(link), { ...link, branch: this.before.branch }];
    this.own.links.set(slot, row);
    this.writes.savedLinks.set(slot, row);
    if (link.relation === CONTAINS) this.parents.add(link.src);
  }

  private dropLink(link: Link): void {
    const slot = slotOf(link);
    this.own.links.delete(slot);
    this.writes.savedLinks.delete(slot);
    this.writes.droppedLinks.set(slot, link);
  }
}

function baseOf({ deleted, src, baseSrc }: StoredLink): string | null {
  return deleted ? src : baseSrc;
}
