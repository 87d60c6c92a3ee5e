import { isDeepStrictEqual } from 'node:util';
import { snapshotOf } from '../content/content.js';
import { MAIN } from '../names.js';
import {
  deleteFromMain,
  dropLinks,
  dropNodes,
  putLinks,
  putNodes,
  slotOf,
  storedLinks,
  storedNodes,
} from './stored-rows.js';
import type { Details, Link, StoredLink, StoredNode } from './stored-rows.js';
import { View } from './view.js';

export type NodeDraft = Omit<StoredNode, 'deleted' | 'base'>;

/** A view that can be written to: main directly, a branch by copy on write. The caller holds the knowledge lock. */
export class Draft extends View {
  override get main(): Draft {
    return new Draft(this.context, MAIN);
  }

  saveNode(node: NodeDraft): Promise<void> {
    return this.isMain
      ? putNodes(this.context, MAIN, [{ ...node, deleted: false, base: null }])
      : this.shadow(node, false);
  }

  /** Returns how many links went with it. */
  async deleteNode(node: NodeDraft): Promise<number> {
    if (this.isMain) return deleteFromMain(this.context, [node.key]);
    const links = await this.linksTouching(node.key);
    await this.deleteLinks(links);
    await this.shadow(node, true);
    return links.length;
  }

  async saveLink(link: Link, details: Details = {}): Promise<void> {
    const { context, branch } = this;
    if (this.isMain) return putLinks(context, MAIN, [{ ...link, details, deleted: false, baseSrc: null }]);
    const [[onMain], [own]] = [await storedLinks(context, MAIN, [link]), await storedLinks(context, branch, [link])];
    if (onMain?.src === link.src) return dropLinks(context, branch, [link]);
    const firstSeen = own ? baseOf(own) : onMain?.src;
    // Going back to a parent that main has since left is a change against main as it is now.
    const baseSrc = (firstSeen === link.src ? onMain?.src : firstSeen) ?? null;
    return putLinks(context, branch, [{ ...link, details, deleted: false, baseSrc }]);
  }

  async deleteLinks(links: readonly StoredLink[]): Promise<void> {
    const { context, branch } = this;
    await dropLinks(context, branch, links);
    if (this.isMain || links.length === 0) return;
    // Main's link needs a tombstone if it is the one deleted, or the one that the deleted link had replaced.
    const deleted = new Map(links.map((link) => [slotOf(link), link]));
    const hidden = (await storedLinks(context, MAIN, links)).filter((onMain) => {
      const { src, baseSrc } = deleted.get(slotOf(onMain))!;
      return onMain.src === src || onMain.src === baseSrc;
    });
    await putLinks(
      context,
      branch,
      hidden.map((link) => ({ ...link, deleted: true })),
    );
  }

  private async shadow(node: NodeDraft, deleted: boolean): Promise<void> {
    const { context, branch } = this;
    const [[onMain], [own]] = [
      await storedNodes(context, MAIN, [node.key]),
      await storedNodes(context, branch, [node.key]),
    ];
    const mainHas = onMain ? snapshotOf(onMain) : null;
    // Where the branch agrees with main again it holds nothing, and so follows main from here on.
    if (isDeepStrictEqual(deleted ? null : snapshotOf(node), mainHas)) return dropNodes(context, branch, [node.key]);
    return putNodes(context, branch, [{ ...node, deleted, base: own ? own.base : mainHas }]);
  }
}

function baseOf({ deleted, src, baseSrc }: StoredLink): string | null {
  return deleted ? src : baseSrc;
}
