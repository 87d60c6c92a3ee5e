import { operation } from '../../../core/index.js';
import { READ_BRANCH, WRITE_BRANCH } from '../permissions.js';
import { CreateEdgeInput, Edge, EdgeIdInput, SavedEdge, UpdateEdgeInput } from './edges.dto.js';
import { EdgesService } from './edges.service.js';

export const getEdge = operation({
  name: 'edge',
  summary: 'Read a link',
  route: 'GET /edges/{id}',
  permission: READ_BRANCH,
  input: EdgeIdInput,
  output: Edge,
  service: EdgesService,
  run: (edges, context, { id }) => edges.get(context, id),
});

export const createEdge = operation({
  name: 'createEdge',
  summary: 'Link two blocks of one map',
  route: 'POST /edges',
  creates: true,
  permission: WRITE_BRANCH,
  input: CreateEdgeInput,
  output: SavedEdge,
  service: EdgesService,
  run: (edges, context, input) => edges.create(context, input),
});

export const updateEdge = operation({
  name: 'updateEdge',
  summary: "Change a link's kind or look",
  route: 'PATCH /edges/{id}',
  bodyField: 'patch',
  permission: WRITE_BRANCH,
  input: UpdateEdgeInput,
  output: SavedEdge,
  service: EdgesService,
  run: (edges, context, input) => edges.update(context, input),
});

export const deleteEdge = operation({
  name: 'deleteEdge',
  summary: 'Delete a link',
  route: 'DELETE /edges/{id}',
  permission: WRITE_BRANCH,
  input: EdgeIdInput,
  output: Edge,
  service: EdgesService,
  run: (edges, context, { id }) => edges.delete(context, id),
});
