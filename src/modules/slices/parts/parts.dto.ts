import { Field, integer } from '../../../core/index.js';

/** How many cards a card can have above it. Every read of a part looks at the blockers of all of them. */
export const MAX_NESTING = 20;
/** How many of its parts a card shows when it is read. A list with `parent` pages through them all. */
export const PARTS_SHOWN = 200;

/** Counts a card's own parts, and not theirs. */
export class SliceProgress {
  @Field(integer()) total!: number;
  @Field(integer()) open!: number;
  @Field(integer()) shipped!: number;
  @Field(integer()) dropped!: number;
}
