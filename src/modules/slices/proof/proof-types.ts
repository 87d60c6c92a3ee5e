// What a card says of its proof. It is apart from proof.dto.ts, which builds on the card's own types.
import { choice, Field, line, list, text, type ValueOf } from '../../../core/index.js';

export const PROOF = choice('SliceProof', ['none', 'claimed', 'ran', 'checked']);
export type Proof = ValueOf<typeof PROOF>;

export const DONE_WHEN_STATE = choice('DoneWhenState', ['proposed', 'agreed', 'rewritten']);
export type DoneWhenState = ValueOf<typeof DONE_WHEN_STATE>;

const UNMET_STATE = choice('UnmetCheckState', ['failed', 'pending', 'missing']);

export const COMMIT = line(64, { pattern: { regex: /^[\da-f]{4,}$/i, expected: "a commit's hash" } });
export const OVERRIDE_REASON = line(1000);

export class UnmetCheck {
  @Field(text()) name!: string;
  @Field(UNMET_STATE, '`missing` is a required check that no integration or person has passed')
  state!: ValueOf<typeof UNMET_STATE>;
}

export class SliceOverride {
  @Field(OVERRIDE_REASON) reason!: string;
  @Field(list(text()), 'The names of the checks that it shipped past') checks!: string[];
  @Field(text()) authorEmail!: string;
  @Field(text()) keyName!: string;
}
