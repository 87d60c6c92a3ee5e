import { operation } from '../../../core/index.js';
import { READ_CARDS, WRITE_CARDS } from '../permissions.js';
import { Area, AreaIdInput, AreaPage, CreateAreaInput, ListAreasInput, UpdateAreaInput } from './areas.dto.js';
import { AreasService } from './areas.service.js';

export const listAreas = operation({
  name: 'areas',
  summary: "List the workspace's areas in order",
  route: 'GET /areas',
  permission: READ_CARDS,
  input: ListAreasInput,
  output: AreaPage,
  service: AreasService,
  run: (areas, context, input) => areas.list(context, input),
});

export const getArea = operation({
  name: 'area',
  summary: 'Read an area',
  route: 'GET /areas/{id}',
  permission: READ_CARDS,
  input: AreaIdInput,
  output: Area,
  service: AreasService,
  run: (areas, context, { id }) => areas.get(context, id, 'id'),
});

export const createArea = operation({
  name: 'createArea',
  summary: 'Add an area after the others',
  route: 'POST /areas',
  creates: true,
  permission: WRITE_CARDS,
  input: CreateAreaInput,
  output: Area,
  service: AreasService,
  run: (areas, context, input) => areas.create(context, input),
});

export const updateArea = operation({
  name: 'updateArea',
  summary: 'Rename, describe, reorder, archive or un-archive an area',
  route: 'PATCH /areas/{id}',
  permission: WRITE_CARDS,
  input: UpdateAreaInput,
  output: Area,
  service: AreasService,
  run: (areas, context, input) => areas.update(context, input),
});
