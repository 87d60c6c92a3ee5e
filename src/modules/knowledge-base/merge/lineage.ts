// Relates the sections of two versions of a document to those of their base.
import type { Piece, Section, Snapshot } from '../content/content.js';
import { identified, readsSame } from '../content/identity.js';
import { isSection } from '../content/sections.js';
import type { Sides } from './parts.js';

/** A document's sections by id, each with the id of its parent. */
type Index = Map<string, { section: Section; parent?: string }>;

/**
 * Returns the nodes with one id for each section throughout. They are `tangled` if one side gave a section another
 * parent while the other changed it, since merging list by list would then double it or bring it back.
 */
export function relate(nodes: Sides<Snapshot>): { related: Sides<Snapshot>; isTangled: boolean } {
  const base = identified(nodes.base.content?.document ?? []);
  const main = identified(nodes.main.content?.document ?? [], base);
  const branch = identified(nodes.branch.content?.document ?? [], base);
  const origin = indexOf(base);
  settleDoubts(origin, indexOf(main), indexOf(branch));
  settleDoubts(origin, indexOf(branch), indexOf(main));
  const [onMain, own] = [indexOf(main), indexOf(branch)];
  return {
    related: {
      base: withDocument(nodes.base, base),
      main: withDocument(nodes.main, main),
      branch: withDocument(nodes.branch, branch),
    },
    isTangled: movesWhatChanged(origin, onMain, own) || movesWhatChanged(origin, own, onMain),
  };
}

/** A section that may continue any of several is taken for one that the other side changed, so that a person decides. */
function settleDoubts(base: Index, side: Index, other: Index): void {
  const isChanged = (id: string): boolean => base.has(id) && !readsSame(base.get(id)!.section, other.get(id)?.section);
  const claimed = new Set(side.keys());
  for (const [id, { section }] of side) {
    if (!section.rivals || !base.has(id) || isChanged(id) || readsSame(base.get(id)!.section, section)) continue;
    const rival = section.rivals.find((each) => !claimed.has(each) && isChanged(each));
    if (rival) claimed.add((section.id = rival));
  }
}

function movesWhatChanged(base: Index, side: Index, other: Index): boolean {
  return [...base].some(([id, was]) => {
    const [moved, theirs] = [side.get(id), other.get(id)];
    if (!moved || moved.parent === was.parent) return false;
    const isAs = ({ section, parent }: typeof was): boolean =>
      theirs?.parent === parent && readsSame(theirs?.section, section);
    return !isAs(was) && !isAs(moved);
  });
}

function indexOf(pieces: Piece[], parent?: string, index: Index = new Map()): Index {
  for (const section of pieces.filter(isSection)) {
    index.set(section.id!, { section, parent });
    indexOf(section.children, section.id, index);
  }
  return index;
}

function withDocument(node: Snapshot, document: Piece[]): Snapshot {
  return node.content?.document ? { ...node, content: { ...node.content, document } } : node;
}
