export { arrange } from './arrange.js';
export type { LayoutNode } from './forest.js';
export { areWithin, boundsOf, centreOf, type Frame, type Point, type Size } from './frame.js';
export { textWidth } from './glyphs.js';
export { measure, typeset, type BlockFace, type BlockText, type TextLine } from './measure.js';
export { placeAmong } from './place-among.js';
export { readingOrder } from './reading-order.js';
export { SHAPES, type MapShape } from './shape.js';
export { wrap } from './wrap.js';
