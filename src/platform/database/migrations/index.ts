import { history } from './001-history.js';
import { outbox } from './002-outbox.js';
import { identity } from './003-identity.js';
import { boards } from './004-boards.js';
import { slices } from './005-slices.js';
import { knowledge } from './006-knowledge.js';
import { orchestration } from './007-orchestration.js';
import { chat } from './008-chat.js';
import { jobs } from './009-jobs.js';
import { notifications } from './010-notifications.js';
import { search } from './011-search.js';
import { blockHistory } from './012-block-history.js';
import { skills } from './013-skills.js';
import { delegation } from './014-delegation.js';
import { bots } from './015-bots.js';
import { linksAndClaims } from './016-links-and-claims.js';
import { undo } from './017-undo.js';
import { cardWork } from './018-card-work.js';
import { signIn } from './019-sign-in.js';
import { uploads } from './020-uploads.js';
import { importedCards } from './021-imported-cards.js';
import { importedKnowledge } from './022-imported-knowledge.js';
import { oauth } from './023-oauth.js';
import { refreshGrace } from './024-refresh-grace.js';
import { quickRowKeys } from './025-quick-row-keys.js';
import { quickPlans } from './026-quick-plans.js';
import { cardFields } from './027-card-fields.js';
import { priority } from './028-priority.js';
import { accessThatEnds } from './029-access-that-ends.js';
import { keptReplies } from './030-kept-replies.js';
import { patches } from './031-patches.js';
import { withdrawnDecisions } from './032-withdrawn-decisions.js';
import { stoppingTurns } from './033-stopping-turns.js';
import { jobLanes } from './034-job-lanes.js';
import { readings } from './035-readings.js';
import { lastVersions } from './036-last-versions.js';
import { deletedChats } from './037-deleted-chats.js';
import { dryRuns } from './038-dry-runs.js';
import { lastingPasswords } from './039-lasting-passwords.js';
import { proof } from './040-proof.js';
import { questions } from './041-questions.js';
import { peopleDecide } from './042-people-decide.js';
import { instanceWaits } from './043-instance-waits.js';
import { starterFlows } from './044-starter-flows.js';
import { parts } from './045-parts.js';
import { waitingLinks } from './046-waiting-links.js';
import { keysOfAuthors } from './047-keys-of-authors.js';
import { freshness } from './048-freshness.js';
import { repositories } from './049-repositories.js';
import { github } from './050-github.js';
import { staleFlow } from './051-stale-flow.js';
import { claimReminders } from './052-claim-reminders.js';
import { changesOfReplies } from './053-changes-of-replies.js';
import { tagsInAnyCase } from './054-tags-in-any-case.js';
import { unfilteredCommitColumns } from './055-unfiltered-commit-columns.js';
import { importMappings } from './056-import-mappings.js';
import { anyAccent } from './057-any-accent.js';
import { spellings } from './058-spellings.js';
import type { Migration } from './sql-migration.js';
import { smallSamples } from './059-small-samples.js';
import { manyEntries } from './060-many-entries.js';
import { accessEndings } from './061-access-endings.js';

export const MIGRATIONS: Migration[] = [
  history,
  outbox,
  identity,
  boards,
  slices,
  knowledge,
  orchestration,
  chat,
  jobs,
  notifications,
  search,
  blockHistory,
  skills,
  delegation,
  bots,
  linksAndClaims,
  undo,
  cardWork,
  signIn,
  uploads,
  importedCards,
  importedKnowledge,
  oauth,
  refreshGrace,
  quickRowKeys,
  quickPlans,
  cardFields,
  priority,
  accessThatEnds,
  keptReplies,
  patches,
  withdrawnDecisions,
  stoppingTurns,
  jobLanes,
  readings,
  lastVersions,
  deletedChats,
  dryRuns,
  lastingPasswords,
  proof,
  questions,
  peopleDecide,
  instanceWaits,
  starterFlows,
  parts,
  waitingLinks,
  keysOfAuthors,
  freshness,
  repositories,
  github,
  staleFlow,
  claimReminders,
  changesOfReplies,
  tagsInAnyCase,
  unfilteredCommitColumns,
  importMappings,
  anyAccent,
  spellings,
  smallSamples,
  manyEntries,
  accessEndings,
];
