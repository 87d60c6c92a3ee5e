import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Types } from '../catalog/types.service.js';
import { excessOf } from '../content/content-patch.js';
import { snapshotOf, type Snapshot } from '../content/content.js';
import { misfits } from '../content/fit.js';
import { describeLink, slotOf, type Link, type StoredLink, type StoredNode } from '../graph/stored-rows.js';
import { CONTAINS } from '../names.js';
import type { Conflict, ConflictKind } from './merge.dto.js';
import { mergeNode, type Sides } from './three-way.js';

/** A branch's own rows, and as much of main as bears on them. */
export interface MergeGround {
  types: Types;
  nodes: StoredNode[];
  links: StoredLink[];
  /** Main's versions of those nodes, and of the ends of those links. */
  mainNodes: StoredNode[];
  /** Main's links in the same slots, those that touch a node that the branch deletes, and those above its new parents. */
  mainLinks: StoredLink[];
}

/** A conflict, with what it takes to settle it. */
export interface Obstacle {
  conflict: Conflict;
  /** The branch's row for the node, and main's. */
  own?: StoredNode;
  onMain?: StoredNode;
  path?: string[];
  /** The branch's link, and the one of main's that stands against it. */
  ownLink?: StoredLink;
  mainLink?: Link;
}

const SHOWN_ID_LENGTH = 8;

/** What merging would write to main, with every conflict settled for the branch, and what those conflicts are. */
export class MergePlan {
  readonly obstacles: Obstacle[] = [];
  readonly savedNodes = new Map<string, StoredNode>();
  readonly deletedKeys = new Set<string>();
  readonly savedLinks = new Map<string, StoredLink>();
  readonly droppedLinks = new Map<string, Link>();

  private readonly mainNodes: Map<string, StoredNode>;
  private readonly mainLinks: Map<string, StoredLink>;

  constructor(private readonly ground: MergeGround) {
    this.mainNodes = new Map(ground.mainNodes.map((node) => [node.key, node]));
    this.mainLinks = new Map(ground.mainLinks.map((link) => [slotOf(link), link]));
    // In this order, since each check is made on the result of the one before.
    for (const own of ground.nodes) this.planNode(own, this.mainNodes.get(own.key));
    for (const own of ground.links) this.planLink(own, this.mainLinks.get(slotOf(own)));
    this.dropLinksToDeletedNodes();
    this.breakCycles();
  }

  get conflicts(): Conflict[] {
    return this.obstacles.map((obstacle) => obstacle.conflict);
  }

  private planNode(own: StoredNode, onMain: StoredNode | undefined): void {
    const sides = {
      base: own.base,
      main: onMain ? snapshotOf(onMain) : null,
      branch: own.deleted ? null : snapshotOf(own),
    };
    // A tombstone is a change even without a base: both sides added the node, and the branch then deleted it.
    const isUnchanged = !own.deleted && isDeepStrictEqual(sides.branch, sides.base);
    if (isUnchanged || isDeepStrictEqual(sides.branch, sides.main)) return;
    const before = this.obstacles.length;
    const result = isDeepStrictEqual(sides.main, sides.base) ? sides.branch : this.reconcile(own, onMain, sides);
    if (result === null) return void this.deletedKeys.add(own.key);

    const details = { ...onMain?.details, ...own.details };
    const version = Math.max(own.version, onMain?.version ?? 0) + 1;
    const type = this.ground.types.get(own.kind);
    const state = onMain?.state ?? type?.states[0]?.id ?? null;
    this.savedNodes.set(own.key, { ...own, ...result, details, version, state, deleted: false, base: null });
    const problems = [...misfits(result.content, own.kind, type), excessOf(result.content)].filter(Boolean);
    // Until its other conflicts are settled, there is no one result to judge.
    if (problems.length > 0 && this.obstacles.length === before) {
      this.report('unfit', own.key, `Merged, it would not fit its type. ${problems.join(' ')}`, sides, { own, onMain });
    }
  }

  /** Both sides have changed the node, and differently. */
  private reconcile(own: StoredNode, onMain: StoredNode | undefined, sides: Sides<Snapshot | null>): Snapshot | null {
    const { base, main, branch } = sides;
    if (base && main && branch) {
      const { merged, clashes } = mergeNode({ base, main, branch });
      for (const { path, ...values } of clashes) {
        this.report(
          'both_changed',
          own.key,
          'Both sides changed it.',
          values,
          { own, onMain, path },
          describePath(path),
        );
      }
      return merged;
    }
    if (!branch)
      this.report('deleted_in_branch', own.key, 'The branch deletes it, and main has changed it.', sides, {
        own,
        onMain,
      });
    else if (!main)
      this.report('deleted_on_main', own.key, 'The branch changes it, and main has deleted it.', sides, { own });
    else this.report('both_added', own.key, 'Both sides added it, with different content.', sides, { own, onMain });
    return branch;
  }

  private planLink(own: StoredLink, onMain: StoredLink | undefined): void {
    const slot = slotOf(own);
    if (own.deleted) {
      if (onMain?.src === own.src) this.droppedLinks.set(slot, own);
      return;
    }
    if (onMain?.src === own.src) return;
    const gone = [own.src, own.dst].find((key) => !this.willExist(key));
    if (gone) {
      const sides = { base: null, main: null, branch: describeLink(own) };
      return this.report(
        'dangling_link',
        gone,
        'The branch links to it, and main has deleted it.',
        sides,
        { ownLink: own },
        describeLink(own),
      );
    }
    if (onMain && onMain.src !== own.baseSrc) {
      const sides = { base: own.baseSrc, main: onMain.src, branch: own.src };
      this.report(
        'both_moved',
        own.dst,
        'Each side gave it a different parent.',
        sides,
        { ownLink: own, mainLink: onMain },
        'parent',
      );
    }
    this.savedLinks.set(slot, { ...own, baseSrc: null });
  }

  private dropLinksToDeletedNodes(): void {
    for (const [slot, link] of this.mainLinks) {
      const gone = [link.src, link.dst].find((key) => this.deletedKeys.has(key));
      if (!gone || this.droppedLinks.has(slot) || this.savedLinks.has(slot)) continue;
      const sides = { base: null, main: describeLink(link), branch: null };
      const own = this.ground.nodes.find((node) => node.key === gone);
      this.report(
        'dangling_link',
        gone,
        'The branch deletes it, and main has linked to it.',
        sides,
        { own, mainLink: link },
        describeLink(link),
      );
      this.droppedLinks.set(slot, link);
    }
  }

  private breakCycles(): void {
    const standing = [...this.mainLinks].filter(([slot]) => !this.droppedLinks.has(slot));
    const inTree = [...new Map([...standing, ...this.savedLinks]).values()].filter(
      (link) => link.relation === CONTAINS,
    );
    const linkInto = new Map(inTree.map((link) => [link.dst, link]));
    for (const own of this.savedLinks.values()) {
      const cycle = own.relation === CONTAINS ? cycleThrough(own, linkInto) : undefined;
      if (!cycle) continue;
      // The branch refuses a cycle among its own links, so one of main's is nearly always there to give way.
      const mainLink = cycle.find((link) => !this.savedLinks.has(slotOf(link)));
      const sides = { base: null, main: mainLink ? describeLink(mainLink) : null, branch: describeLink(own) };
      this.report(
        'cycle',
        own.dst,
        'With both sides, it would contain itself.',
        sides,
        { ownLink: own, mainLink },
        describeLink(own),
      );
      const yielding = mainLink ?? own;
      linkInto.delete(yielding.dst);
      this.savedLinks.delete(slotOf(yielding));
      this.droppedLinks.set(slotOf(yielding), yielding);
    }
  }

  private willExist(key: string): boolean {
    return this.savedNodes.has(key) || (this.mainNodes.has(key) && !this.deletedKeys.has(key));
  }

  /** The id covers the values, so that a choice made about one conflict cannot be applied to a newer one in its place. */
  private report(
    kind: ConflictKind,
    node: string,
    message: string,
    sides: Sides<unknown>,
    rows: Omit<Obstacle, 'conflict'>,
    part?: string,
  ): void {
    const { base = null, main = null, branch = null } = sides;
    const id = createHash('sha256')
      .update(JSON.stringify([kind, node, part, main, branch]))
      .digest('hex')
      .slice(0, SHOWN_ID_LENGTH);
    this.obstacles.push({ conflict: { id: `c-${id}`, kind, node, part, message, base, main, branch }, ...rows });
  }
}

export function describePath([group, ...inner]: readonly string[]): string {
  if (inner.length === 0) return group ?? '';
  return `${group === 'fields' ? 'field' : 'section'} ${inner.join(' > ')}`;
}

function cycleThrough(start: Link, linkInto: ReadonlyMap<string, Link>): Link[] | undefined {
  const above = new Set<Link>();
  for (let link = linkInto.get(start.src); link && !above.has(link); link = linkInto.get(link.src)) {
    above.add(link);
    if (link.dst === start.dst) return [...above];
  }
  return undefined;
}
