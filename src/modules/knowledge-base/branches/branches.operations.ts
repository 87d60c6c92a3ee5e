import { operation } from '../../../core/index.js';
import { READ_KNOWLEDGE, WRITE_KNOWLEDGE } from '../permissions.js';
import {
  BranchIdInput,
  BranchPage,
  KbBranch,
  ListBranchesInput,
  OpenBranchInput,
  RecordCommitInput,
  UpdateBranchInput,
} from './branches.dto.js';
import { BranchesService } from './branches.service.js';

export const listBranches = operation({
  name: 'branches',
  summary: 'List the branches, open ones first',
  route: 'GET /knowledge/branches',
  permission: READ_KNOWLEDGE,
  input: ListBranchesInput,
  output: BranchPage,
  service: BranchesService,
  run: (branches, context, input) => branches.list(context, input),
});

export const getBranch = operation({
  name: 'branch',
  summary: 'Read a branch, with its commits and how much it changes',
  route: 'GET /knowledge/branches/{id}',
  permission: READ_KNOWLEDGE,
  input: BranchIdInput,
  output: KbBranch,
  service: BranchesService,
  run: (branches, context, { id }) => branches.get(context, id),
});

export const openBranch = operation({
  name: 'openBranch',
  summary: 'Open a branch; nothing is copied',
  route: 'POST /knowledge/branches',
  creates: true,
  permission: WRITE_KNOWLEDGE,
  input: OpenBranchInput,
  output: KbBranch,
  service: BranchesService,
  run: (branches, context, input) => branches.open(context, input),
});

export const updateBranch = operation({
  name: 'updateBranch',
  summary: "Change an open branch's name, description, work item or git branch",
  route: 'PATCH /knowledge/branches/{id}',
  permission: WRITE_KNOWLEDGE,
  input: UpdateBranchInput,
  output: KbBranch,
  service: BranchesService,
  run: (branches, context, input) => branches.update(context, input),
});

export const recordCommit = operation({
  name: 'recordCommit',
  summary: 'Note a git commit on a branch',
  route: 'POST /knowledge/branches/{id}/commits',
  creates: true,
  permission: WRITE_KNOWLEDGE,
  input: RecordCommitInput,
  output: KbBranch,
  service: BranchesService,
  run: (branches, context, input) => branches.recordCommit(context, input),
});

export const abandonBranch = operation({
  name: 'abandonBranch',
  summary: 'Close a branch without merging it',
  route: 'POST /knowledge/branches/{id}/abandon',
  permission: WRITE_KNOWLEDGE,
  input: BranchIdInput,
  output: KbBranch,
  service: BranchesService,
  run: (branches, context, { id }) => branches.abandon(context, id),
});

export const reopenBranch = operation({
  name: 'reopenBranch',
  summary: 'Open an abandoned branch again',
  route: 'POST /knowledge/branches/{id}/reopen',
  permission: WRITE_KNOWLEDGE,
  input: BranchIdInput,
  output: KbBranch,
  service: BranchesService,
  run: (branches, context, { id }) => branches.reopen(context, id),
});
