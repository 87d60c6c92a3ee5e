import { operation } from '../../../core/index.js';
import { READ_CARDS, WRITE_CARDS } from '../permissions.js';
import {
  AppendActivityInput,
  ListActivityInput,
  NewSliceActivity,
  SliceActivityPage,
  WithdrawDecisionInput,
} from './activity.dto.js';
import { ActivityService } from './activity.service.js';

export const listActivity = operation({
  name: 'sliceActivity',
  summary: "List a card's changes, notes and decisions, oldest first",
  route: 'GET /slices/{id}/activity',
  permission: READ_CARDS,
  input: ListActivityInput,
  output: SliceActivityPage,
  service: ActivityService,
  run: (activity, context, input) => activity.list(context, input),
});

export const addNote = operation({
  name: 'addNote',
  summary: 'Note on a card what happened',
  route: 'POST /slices/{id}/notes',
  creates: true,
  permission: WRITE_CARDS,
  input: AppendActivityInput,
  output: NewSliceActivity,
  service: ActivityService,
  run: (activity, context, input) => activity.append(context, 'note', input),
});

export const appendDecision = operation({
  name: 'appendDecision',
  summary: "Add to a card's decisions, which are never rewritten",
  route: 'POST /slices/{id}/decisions',
  creates: true,
  permission: WRITE_CARDS,
  input: AppendActivityInput,
  output: NewSliceActivity,
  service: ActivityService,
  run: (activity, context, input) => activity.append(context, 'decision', input),
});

export const withdrawDecision = operation({
  name: 'withdrawDecision',
  summary: "Mark a decision as no longer holding. It stays in the card's activity, and leaves its context",
  route: 'POST /slices/{id}/decisions/{decision}/withdrawal',
  permission: WRITE_CARDS,
  input: WithdrawDecisionInput,
  output: NewSliceActivity,
  service: ActivityService,
  run: (activity, context, input) => activity.withdraw(context, input),
});
