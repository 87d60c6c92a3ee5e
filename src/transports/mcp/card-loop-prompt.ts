import { id, Optional } from '../../core/index.js';
import type { Prompt } from './prompt.js';

class Focus {
  @Optional(id('area', 'integer'), 'The id of an area to keep to; leave it out for any') area_id?: number;
}

export const CARD_LOOP: Prompt<Focus> = {
  // No scenario's slug has an underscore, so none can take this name.
  name: 'daily_card_loop',
  title: 'Work through the cards',
  description: 'Take the next card that is ready, do the work, record the evidence, and go on to the next.',
  arguments: Focus,
  text: ({
    area_id: areaId,
  }) => `Work through today's cards in Throughline${areaId === undefined ? '' : `, keeping to area_id ${areaId}`}.

Begin with get_project_state, and tell me in a few lines what is ready to ship, what can be worked on and what waits in the Inbox. Then, one card at a time:

1. Call claim_slice to take the best-ranked card that is ready. Keep the claim that it returns and send it with each write to the card. It lapses after 30 minutes, so renew it during long work by sending it to claim_slice.
2. Read get_context for the card. Its constraints bind you, and its done_when is the test that you must pass.
3. Do the work. Record a choice that others will need to understand with append_decision, and progress with add_note. File anything else that you find with create_slice, without widening this card.
4. Check the done_when for real, and put what you ran and saw in record_verification. If it fails or you cannot check it, leave a note and no evidence.
5. Call release_slice, finished or not.

Stop when no card is left to claim, when you are handed one that you already gave up on, or when you need a decision from me. Then list what is ready to ship, and propose a spec or done_when for the cards that lack one. Ship a card only when I say so.

If claim_slice is not among your tools, pick an open card at the stage "executing" with list_slices, read it with get_slice, and skip the claim.`,
};
