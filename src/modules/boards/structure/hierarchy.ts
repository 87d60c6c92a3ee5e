import { groupBy } from '../../../core/index.js';

export interface TreeMember {
  id: string;
  parentId: string | null;
}

/** A forest in memory. Siblings keep the order in which they were given. It must hold no cycle. */
export class Hierarchy<Member extends TreeMember = TreeMember> {
  private readonly byId: Map<string, Member>;
  private readonly byParent: Map<string | null, Member[]>;

  constructor(readonly members: readonly Member[]) {
    this.byId = new Map(members.map((member) => [member.id, member]));
    this.byParent = groupBy(members, (member) => member.parentId);
  }

  get size(): number {
    return this.members.length;
  }

  has(id: string): boolean {
    return this.byId.has(id);
  }

  get(id: string): Member | undefined {
    return this.byId.get(id);
  }

  /** With null, returns the top-level members. */
  childrenOf(id: string | null): readonly Member[] {
    return this.byParent.get(id) ?? [];
  }

  /** Returns the members from the top down to the member itself. */
  pathTo(id: string): Member[] {
    const path: Member[] = [];
    for (let member = this.get(id); member; member = this.get(member.parentId ?? '')) path.push(member);
    return path.toReversed();
  }

  /** Returns whether `id` is `top` or hangs somewhere under it. */
  isWithin(id: string, top: string): boolean {
    return this.pathTo(id).some((member) => member.id === top);
  }

  /** Returns each start followed by what hangs under it, as an outline reads, down to `depth` levels below the starts. */
  walk(starts: readonly Member[], depth = Infinity): { member: Member; level: number }[] {
    const visited: { member: Member; level: number }[] = [];
    const pending = starts.map((member) => ({ member, level: 0 })).toReversed();
    for (let next = pending.pop(); next; next = pending.pop()) {
      visited.push(next);
      if (next.level === depth) continue;
      for (const member of this.childrenOf(next.member.id).toReversed())
        pending.push({ member, level: next.level + 1 });
    }
    return visited;
  }

  /** Returns how many levels a member's branch has, itself included. With null, it counts the whole forest's. */
  levelsOf(id: string | null): number {
    const starts = id === null ? this.childrenOf(null) : [this.get(id)!];
    return this.walk(starts).reduce((most, { level }) => Math.max(most, level + 1), 0);
  }
}
