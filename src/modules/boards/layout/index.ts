export { arrange } from './arrange.js';
export type { LayoutNode } from './forest.js';
export type { Frame, Size } from './frame.js';
export { measure, type BlockText } from './measure.js';
export { placeAmong } from './place-among.js';
export { readingOrder } from './reading-order.js';
export { SHAPES, type MapShape } from './shape.js';
export { wrap } from './wrap.js';
