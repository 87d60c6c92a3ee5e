import { fieldsOf, withoutNulls } from '../../../core/index.js';
import { BlockColors, type BlockStyle } from '../blocks/blocks.dto.js';
import { PALETTE } from '../colors.js';
import type { Coloring } from '../maps/boards.dto.js';
import type { Hierarchy } from '../structure/hierarchy.js';

const COLOR_FIELDS = fieldsOf(BlockColors).map((field) => field.name as keyof BlockColors);
/** A colour and its light and dark pair are inherited together, or a block's own colour could lose to a pair from above. */
const FAMILIES = ['color', 'bgColor'].map((stem) => COLOR_FIELDS.filter((field) => field.startsWith(stem)));

/** Returns the colours that each block shows: its own, else its parent's, else its main branch's from the palette. */
export function shownColors(
  tree: Hierarchy,
  styleOf: (id: string) => BlockStyle,
  coloring: Coloring,
): Map<string, BlockColors> {
  const shown = new Map<string, BlockColors>();
  let mainBranches = 0;
  for (const { member, level } of tree.walk(tree.childrenOf(null))) {
    const own = styleOf(member.id);
    const fromMap = coloring === 'branches' && level === 1 ? { bgColor: PALETTE[mainBranches++ % PALETTE.length] } : {};
    const sources: BlockColors[] =
      own.styleInherited === false ? [own] : [own, shown.get(member.parentId ?? '') ?? {}, fromMap];
    const entries = FAMILIES.flatMap((family) => {
      const source = sources.find((colors) => family.some((field) => colors[field]));
      return family.map((field) => [field, source?.[field]]);
    });
    shown.set(member.id, withoutNulls(Object.fromEntries(entries)));
  }
  return shown;
}
