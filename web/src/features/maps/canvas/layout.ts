// The server's own layout and colours, which are pure: an edit shows at once, exactly where the server will put it.
export { arrange } from '../../../../../src/modules/boards/layout/arrange';
export { centreOf, type Frame, type Point } from '../../../../../src/modules/boards/layout/frame';
export { measure, typeset } from '../../../../../src/modules/boards/layout/measure';
export type { MapShape } from '../../../../../src/modules/boards/layout/shape';
export { BLOCK_GAP, LEVEL_GAP } from '../../../../../src/modules/boards/layout/spacing';
export { HUES } from '../../../../../src/modules/boards/hues';
export * from '../../../../../src/modules/boards/surfaces';
