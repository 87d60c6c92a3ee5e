/** A link as `src relation dst`. */
type Link = string;
const ends = (link: Link) => link.split(' ').toSpliced(1, 1);
const slotOf = (link: Link) => link.replace(/^\S+ contains/, 'contains');

/** What main or a branch should show, in plain maps. A branch lists what it overrides, and asks main for the rest. */
export class Model {
  /** Each node's owner; null hides main's node. */
  readonly nodes = new Map<string, string | null>();
  readonly added = new Map<string, { link: Link; replaces?: Link }>();
  readonly hidden = new Map<string, Link>();

  constructor(private readonly main?: Model) {}

  get shownNodes(): Record<string, string> {
    const all = Object.entries({ ...this.main?.shownNodes, ...Object.fromEntries(this.nodes) });
    return Object.fromEntries(all.filter(([, owner]) => owner !== null));
  }

  get shownLinks(): Link[] {
    return this.links.filter((link) => ends(link).every((id) => id in this.shownNodes)).toSorted();
  }

  /** Each write says whether the server should accept it. */
  save(id: string, owner: string | null) {
    if (owner === (this.shownNodes[id] ?? null)) return true;
    if (owner === (this.main?.shownNodes[id] ?? null)) this.nodes.delete(id);
    else this.nodes.set(id, owner);
    return true;
  }

  delete(id: string) {
    if (!(id in this.shownNodes)) return false;
    for (const link of this.links.filter((candidate) => ends(candidate).includes(id))) this.remove(link);
    return this.save(id, null);
  }

  link(link: Link) {
    const [src, dst] = ends(link);
    if (src === dst || !(src in this.shownNodes && dst in this.shownNodes)) return false;
    if (this.shownLinks.includes(link)) return true;
    if (slotOf(link) !== link && this.ancestorsOf(src).includes(dst)) return false;
    const slot = slotOf(link);
    const onMain = this.main?.inSlot(slot);
    const firstSeen = this.added.has(slot) ? this.added.get(slot).replaces : (this.hidden.get(slot) ?? onMain);
    this.hidden.delete(slot);
    if (onMain === link) this.added.delete(slot);
    else this.added.set(slot, { link, replaces: firstSeen === link ? onMain : firstSeen });
    return true;
  }

  unlink(link: Link) {
    if (!this.shownLinks.includes(link)) return false;
    this.remove(link);
    return true;
  }

  ancestorsOf(id: string) {
    const above = [];
    for (
      let link = this.inSlot(`contains ${id}`);
      link && !above.includes(ends(link)[0]);
      link = this.inSlot(`contains ${ends(link)[0]}`)
    ) {
      above.push(ends(link)[0]);
    }
    return above;
  }

  /** Takes on what the server has, after a merge. */
  become(nodes: Record<string, string>, links: Link[]) {
    for (const map of [this.nodes, this.added, this.hidden]) map.clear();
    for (const [id, owner] of Object.entries(nodes)) this.nodes.set(id, owner);
    for (const link of links) this.added.set(slotOf(link), { link });
  }

  private get links(): Link[] {
    const inherited = (this.main?.links ?? []).filter(
      (link) => !this.added.has(slotOf(link)) && this.hidden.get(slotOf(link)) !== link,
    );
    return [...inherited, ...[...this.added.values()].map(({ link }) => link)];
  }

  private inSlot(slot: string) {
    return this.links.find((link) => slotOf(link) === slot);
  }

  private remove(link: Link) {
    const slot = slotOf(link);
    const onMain = this.main?.inSlot(slot);
    this.hidden.delete(slot);
    if (onMain && [link, this.added.get(slot)?.replaces].includes(onMain)) this.hidden.set(slot, onMain);
    this.added.delete(slot);
  }
}
