import { sqlMigration } from './sql-migration.js';

const BUILD_CARD =
  'Build the card within its constraints, and bring the knowledge that it touches up to date. If it was sent back, mend that ' +
  'first. Run its tests, and give each result to report_check. Then try its done-when as a user would, and record what you saw ' +
  'with record_verification: without evidence, or with a failed check, the card comes back. If you need a person to decide ' +
  'something, call raise_question and fail the run; the card is offered again with the answer. If you cannot make its done-when ' +
  'hold, record no evidence, and fail the run with the reason.';

/** Each digest is of a starter as it was released, so one that was edited stays. No state goes, so instances stay valid. */
export const starterFlows = sqlMigration(
  44,
  'starter-flows',
  `
UPDATE flows SET definition = jsonb_set(definition, '{prompt, instructions}', to_jsonb($text$${BUILD_CARD}$text$::text))
WHERE id = 'build-card' AND md5(definition::text) = 'ed110c56b03aaa55a228869fc29d838e';

UPDATE orchestrations SET definition = definition || '{
  "description": "Builds a card in a branch, which merges when the card ships. Rejected work is built again.",
  "transitions": [{"state": "build", "on": "ok", "to": "merge"}, {"state": "merge", "on": "rejected", "to": "build"}]}'
WHERE id = 'card-delivery' AND md5(definition::text) = '3391f2e6a03e202898cad3c15ad17a6a';

UPDATE orchestrations SET definition = jsonb_insert(jsonb_insert(jsonb_insert(definition,
  '{states, 1}', '{"id": "clarify"}'),
  '{transitions, 1}', '{"state": "design", "on": "failed", "to": "clarify"}'),
  '{transitions, 2}', '{"state": "clarify", "on": "answered", "to": "design"}')
WHERE id = 'delivery' AND md5(definition::text) = 'ccdf1ff0db72007d2fb8bb2218581166';
`,
);
