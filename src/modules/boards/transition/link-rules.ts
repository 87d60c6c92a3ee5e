// The rules of links: both ends exist, a block has one parent, parents form no cycle, and two blocks share one link.
import { changedFields, isEmpty } from '../../../core/index.js';
import { LOOK_FIELDS, type EdgeEntity } from '../edges/edge.entity.js';
import { childOf, joinsBlocks } from './wanted.js';
import type { Cause, LinkChange, LinkFault, MapBefore, Wanted } from './wanted.js';

const WHY_NOT_SOLID = { secondParent: 'its target already has a parent', cycle: 'it would close a cycle' };
type Obstacle = keyof typeof WHY_NOT_SOLID;

export function savedAsDashed(link: string, reason: string): string {
  return `${link} was saved as "goal" (dashed), because ${reason}.`;
}

/** The key is the same for both directions, since two blocks share one link. */
export function pairKey(a: string, b: string): string {
  return a < b ? `${a} ${b}` : `${b} ${a}`;
}

/** What the wanted links come to under the rules. */
export class CheckedLinks {
  /** The changes as they are to be saved, without those that change nothing. */
  readonly changes: LinkChange[] = [];
  /** The new parent of each block that gains or loses one. */
  readonly parents = new Map<string, string | null>();
  /** For each link that was wanted solid and is saved as dashed, the reason. */
  readonly dashed = new Map<string, string>();
  readonly faults: LinkFault[] = [];

  private readonly byPair: Map<string, EdgeEntity>;
  private readonly newBlockIds: Set<string>;

  constructor(
    private readonly before: MapBefore,
    wanted: Wanted,
    cause: Cause,
  ) {
    this.byPair = new Map(before.links.map((link) => [pairOf(link), link]));
    this.newBlockIds = new Set(wanted.addedBlocks.map(({ id }) => id));
    const changes = wanted.links.flatMap((change) => (change.mode === 'rehang' ? this.rehang(change.to!) : change));
    // Every link gives up its old place first, so that another may take that place in the same change.
    for (const change of changes) this.release(change);
    for (const change of changes) {
      const { from } = change;
      const to = joinsBlocks(change) ? this.join(change) : change.to;
      if (!from || !to || !isEmpty(changedFields(from, to))) this.changes.push({ from, to });
    }
    if (!cause.removesLinks) this.findLinksLeftAt(new Set(wanted.removedBlocks));
  }

  /**
   * The new link takes the look of the one from the old parent. A dashed link between the two blocks turns solid and
   * keeps its own look, and if that leaves no room for the old link's label, the old link stays as a dashed one.
   */
  private rehang(link: EdgeEntity): LinkChange[] {
    const old = this.before.links.find((stored) => childOf(stored) === link.target);
    const between = this.byPair.get(pairOf(link));
    const from = between?.kind === 'goal' ? between : null;
    const look = Object.fromEntries(LOOK_FIELDS.map((name) => [name, from?.[name] ?? old?.[name] ?? null]));
    const to = { ...link, ...look, id: (from ?? link).id };
    const hanging: LinkChange = { from, to, mode: 'rehang' };
    if (!old) return [hanging];
    return [{ from: old, to: old.label && old.label !== to.label ? { ...old, kind: 'goal' } : null }, hanging];
  }

  private release({ from, to }: LinkChange): void {
    if (from && !to) this.byPair.delete(pairOf(from));
    const child = childOf(from);
    if (child && child !== childOf(to)) this.parents.set(child, null);
  }

  private join({ from, to, mode }: LinkChange): EdgeEntity {
    const link = to!;
    const { source, target } = link;
    const fault = (rule: LinkFault['rule'], details?: Partial<LinkFault>): void =>
      void this.faults.push({ rule, link, mode, blockIds: [target], ...details });

    const missing = [source, target].filter((id) => !this.exists(id));
    if (missing.length > 0) fault('missingEnd', { blockIds: missing });

    const obstacle = childOf(link) ? this.obstacleTo(link) : undefined;
    if (obstacle && mode === 'orDashed') this.dashed.set(link.id, WHY_NOT_SOLID[obstacle]);
    else if (obstacle) fault(obstacle);
    else if (childOf(link)) this.parents.set(target, source);

    const other = from ? undefined : this.byPair.get(pairOf(link));
    if (source === target) fault('selfLink');
    if (other) fault('secondLink', { otherId: other.id });
    else this.byPair.set(pairOf(link), link);
    return obstacle ? { ...link, kind: 'goal' } : link;
  }

  private obstacleTo({ source, target }: EdgeEntity): Obstacle | undefined {
    if (this.parentOf(target)) return 'secondParent';
    for (let above: string | null | undefined = source; above; above = this.parentOf(above)) {
      if (above === target) return 'cycle';
    }
    return undefined;
  }

  private findLinksLeftAt(removed: ReadonlySet<string>): void {
    for (const link of this.byPair.values()) {
      const blockIds = [link.source, link.target].filter((id) => removed.has(id));
      if (blockIds.length > 0) this.faults.push({ rule: 'removedEnd', link, blockIds });
    }
  }

  private exists(id: string): boolean {
    return this.newBlockIds.has(id) || (this.before.tree.has(id) && this.before.reaches(id));
  }

  private parentOf(id: string): string | null | undefined {
    return this.parents.has(id) ? this.parents.get(id) : this.before.tree.get(id)?.parentId;
  }
}

function pairOf({ source, target }: EdgeEntity): string {
  return pairKey(source, target);
}
