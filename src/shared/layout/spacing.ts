/** The least room between any two blocks. */
export const BLOCK_GAP = 12;

/** Between the blocks of neighbouring branches, so that each branch reads as a group. */
export const BRANCH_GAP = 24;

/** Between a parent and its children, where the links run. */
export const LEVEL_GAP = 56;

/** Between separate trees. */
export const TREE_GAP = 48;
