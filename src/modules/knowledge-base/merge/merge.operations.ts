import { operation } from '../../../core/index.js';
import { BranchIdInput, KbBranch } from '../branches/branches.dto.js';
import { READ_KNOWLEDGE, WRITE_KNOWLEDGE } from '../permissions.js';
import {
  BranchContextInput,
  BranchDiff,
  BranchReport,
  CompareInput,
  MergeInput,
  OpenConflicts,
  ResolveConflictInput,
} from './merge.dto.js';
import { MergeService } from './merge.service.js';
import { ReviewService } from './review.service.js';
import { ResolutionService } from './resolution.service.js';

export const diffBranch = operation({
  name: 'branchDiff',
  summary: "List what a branch's merge does to main, and the conflicts that it would meet",
  route: 'GET /knowledge/branches/{id}/diff',
  permission: READ_KNOWLEDGE,
  input: BranchIdInput,
  output: BranchDiff,
  service: ReviewService,
  run: (review, context, { id }) => review.diff(context, id),
});

export const compareNode = operation({
  name: 'branchComparison',
  summary: 'Show a line diff of one node, on main before and after the merge',
  route: 'GET /knowledge/branches/{id}/comparison',
  permission: READ_KNOWLEDGE,
  input: CompareInput,
  output: BranchReport,
  service: ReviewService,
  run: (review, context, input) => review.compare(context, input),
});

export const branchContext = operation({
  name: 'branchContext',
  summary: 'Show what a branch changes for each persona, as it is and as it will be',
  route: 'GET /knowledge/branches/{id}/context',
  permission: READ_KNOWLEDGE,
  input: BranchContextInput,
  output: BranchReport,
  service: ReviewService,
  run: (review, context, input) => review.context(context, input),
});

export const resolveConflict = operation({
  name: 'resolveConflict',
  summary: 'Settle one conflict: take main, take the branch, or write a value',
  route: 'POST /knowledge/branches/{id}/resolutions',
  permission: WRITE_KNOWLEDGE,
  input: ResolveConflictInput,
  output: OpenConflicts,
  service: ResolutionService,
  run: (resolutions, context, input) => resolutions.resolve(context, input),
});

export const mergeBranch = operation({
  name: 'mergeBranch',
  summary: 'Apply a branch to main and close it, all or nothing',
  route: 'POST /knowledge/branches/{id}/merge',
  permission: WRITE_KNOWLEDGE,
  input: MergeInput,
  output: KbBranch,
  service: MergeService,
  run: (merges, context, input) => merges.merge(context, input),
});
