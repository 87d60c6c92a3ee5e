import { choice, type ValueOf } from './fields/value-types.js';

/** The three things that can be searched for, and linked to each other. */
export const ITEM_KIND = choice('ItemKind', ['block', 'slice', 'node']);
export type ItemKind = ValueOf<typeof ITEM_KIND>;
