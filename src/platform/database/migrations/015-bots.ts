import { sqlMigration } from './sql-migration.js';

export const bots = sqlMigration(
  15,
  'bots',
  `
-- A bot's name, person and map are its key's. The sealed token is erased once the key or the map has gone.
-- "wrong_guesses" has the Telegram account behind each wrong guess at the current pairing code.
CREATE TABLE bots (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  key_id uuid NOT NULL UNIQUE REFERENCES keys,
  telegram_id bigint NOT NULL,
  username text NOT NULL,
  sealed_token text,
  code_hash text,
  code_expires_at timestamptz,
  wrong_guesses bigint[] NOT NULL DEFAULT '{}',
  account_id bigint,
  account_name text
);
CREATE UNIQUE INDEX bots_in_use ON bots (telegram_id) WHERE sealed_token IS NOT NULL;

-- Which server process polls a bot, and how far it has come. Bookkeeping, and so not under history.
CREATE TABLE bot_leases (
  bot_id uuid PRIMARY KEY REFERENCES bots ON DELETE CASCADE,
  holder uuid,
  leased_until timestamptz NOT NULL DEFAULT '-infinity',
  state text NOT NULL DEFAULT 'starting' CHECK (state IN ('starting', 'polling', 'retrying')),
  next_update bigint,
  last_update_at timestamptz,
  last_problem text,
  last_problem_at timestamptz
);

CALL keep_history('bots', '{id}', '{sealed_token, code_hash, wrong_guesses}');
`,
);
