export { CardWorkModule } from './card-work/card-work.module.js';
export { undoApi, UndoModule } from './undo.module.js';
export { workApi, WorkModule } from './work.module.js';
export { claimSlice, releaseSlice } from './claims/claims.operations.js';
export { getContext } from './context/context.operations.js';
export { getDigest } from './digest/digest.operations.js';
export { linkItems, promoteBlock, unlinkItems } from './links/links.operations.js';
