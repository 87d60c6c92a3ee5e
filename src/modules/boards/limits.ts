export const MAX_BOARD_NESTING = 8;
export const MAX_BLOCKS = 20_000;
export const MAX_LINKS = 60_000;
/** Levels in a map's tree. */
export const MAX_DEPTH = 200;
export const MAX_BODY_LENGTH = 500_000;
