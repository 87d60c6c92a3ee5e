import { NoInput, operation } from '../../../core/index.js';
import { ADMIN, PERSON, WORKSPACE_KEY } from '../permissions.js';
import { ServerModelService } from './server-model.service.js';
import {
  CreateWorkspaceInput,
  ServerModelUse,
  ServerModelUses,
  SetServerModelUseInput,
  UpdateWorkspaceInput,
  Workspace,
  WorkspaceList,
} from './workspaces.dto.js';
import { WorkspacesService } from './workspaces.service.js';

export const listWorkspaces = operation({
  name: 'workspaces',
  summary: 'List the workspaces that this key reaches',
  route: 'GET /workspaces',
  permission: WORKSPACE_KEY,
  input: NoInput,
  output: WorkspaceList,
  service: WorkspacesService,
  run: (workspaces, context) => workspaces.list(context),
});

export const createWorkspace = operation({
  name: 'createWorkspace',
  summary: 'Start a workspace, with yourself as its admin',
  route: 'POST /workspaces',
  creates: true,
  permission: PERSON,
  input: CreateWorkspaceInput,
  output: Workspace,
  service: WorkspacesService,
  run: (workspaces, context, input) => workspaces.create(context, input),
});

export const getWorkspace = operation({
  name: 'workspace',
  summary: "Read the workspace's settings and quotas",
  route: 'GET /workspace',
  permission: WORKSPACE_KEY,
  input: NoInput,
  output: Workspace,
  service: WorkspacesService,
  run: (workspaces, context) => workspaces.current(context),
});

export const updateWorkspace = operation({
  name: 'updateWorkspace',
  summary: "Change the workspace's name, settings or quotas",
  route: 'PATCH /workspace',
  permission: ADMIN,
  input: UpdateWorkspaceInput,
  output: Workspace,
  service: WorkspacesService,
  run: (workspaces, context, input) => workspaces.update(context, input),
});

export const listServerModelUses = operation({
  name: 'serverModelUses',
  summary: "List which workspaces may spend the server's model: all for its first admin, and otherwise this one",
  route: 'GET /server-model/workspaces',
  permission: PERSON,
  input: NoInput,
  output: ServerModelUses,
  service: ServerModelService,
  run: (uses, context) => uses.list(context),
});

export const setServerModelUse = operation({
  name: 'setServerModelUse',
  summary: "As the server's first admin, allow any workspace the server's model, or take that back",
  route: 'PUT /server-model/workspaces/{id}',
  permission: ADMIN,
  input: SetServerModelUseInput,
  output: ServerModelUse,
  service: ServerModelService,
  run: (uses, context, input) => uses.set(context, input),
});
