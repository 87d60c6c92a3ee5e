export { ItemsModule } from './items.module.js';
export { SubjectKind, Subjects } from './subjects.js';
export { BLOCKS, ItemLinks, LINKS_SHOWN, PROMOTED_TO, type LinkDraft } from './item-links.js';
export * from './items.dto.js';
export { identityOf, Items, ItemSource, type ItemEvent, type ItemRef, type KnownItem } from './items.js';
export { describeLink } from './describe-link.js';
export * from './views.js';
export { announceLink, ITEM_EVENTS } from './items.events.js';
export { LinkHistory } from './link-history.js';
