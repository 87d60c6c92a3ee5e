import { sqlMigration } from './sql-migration.js';

export const importedCards = sqlMigration(
  21,
  'imported-cards',
  `
-- What a card was last imported as. A field that no longer has its fingerprint has been edited here since.
CREATE TABLE imported_cards (
  -- What files call the card. One card can have several: its key in another tracker, and its name in an export from here.
  key text COLLATE "C" NOT NULL,
  workspace_id uuid NOT NULL,
  slice_id integer NOT NULL REFERENCES slices ON DELETE CASCADE,
  title text,
  spec text,
  constraints text,
  done_when text,
  evidence text,
  status text,
  tags text,
  area text,
  assignee text,
  note_ids integer[] NOT NULL DEFAULT '{}',
  blocker_ids integer[] NOT NULL DEFAULT '{}',
  PRIMARY KEY (key, workspace_id)
);
CREATE INDEX imported_cards_by_card ON imported_cards (slice_id);
CALL keep_history('imported_cards', '{key, workspace_id}');
`,
);
