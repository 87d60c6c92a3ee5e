export const INSTRUCTIONS = `Throughline is where a team and its assistants share their thinking and their work.

Cards (the tools say "slice") are the work. Begin with get_project_state. A card's stage says what it needs next: a spec, a done_when, the work itself, then evidence through record_verification. Ship it only when a person says so.

Maps are trees of blocks with cross links. Find one with list_boards, and read it with get_board before you add to it. Send titles and parents to apply_map; the map lays itself out. Before you build, read get_doc "overview" and the skills that get_board names. If the person is in a scenario (a guided interview), call get_scenario first.

The knowledge base (kb_*) is a typed graph of what the team knows. Look there before you design. Change it in a branch, which merges when its work is finished.

From idea to done: promote_block makes a card of a block, and update_slice designs it. Then claim_slice, get_context, the work, record_verification and release_slice. list_changes shows what was done, and undo_change reverses it.

Search before you write something new. Take ids from replies and never guess one. A refusal says how to put the call right, and has written nothing. "workspace" is a slug; leave it out for this key's own. "version" on a write guards against overwriting a newer edit.`;
