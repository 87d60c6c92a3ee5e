import { operation } from '../../../core/index.js';
import { READ_CARDS, WRITE_CARDS } from '../permissions.js';
import { SliceReader } from './slice-reader.js';
import {
  CreateSliceInput,
  ListSlicesInput,
  RecordVerificationInput,
  Slice,
  SliceNameInput,
  SlicePage,
  UpdateSliceInput,
} from './slices.dto.js';
import { SlicesService } from './slices.service.js';

export const listSlices = operation({
  name: 'slices',
  summary: 'List and search cards, without their long texts',
  route: 'GET /slices',
  permission: READ_CARDS,
  input: ListSlicesInput,
  output: SlicePage,
  service: SliceReader,
  run: (slices, context, input) => slices.list(context, input),
});

export const getSlice = operation({
  name: 'slice',
  summary: 'Read a card by its id or ref',
  route: 'GET /slices/{id}',
  permission: READ_CARDS,
  input: SliceNameInput,
  output: Slice,
  service: SliceReader,
  run: (slices, context, { id }) => slices.get(context, id),
});

export const createSlice = operation({
  name: 'createSlice',
  summary: 'Make a card, or update the one that has this external key',
  route: 'POST /slices',
  creates: true,
  permission: WRITE_CARDS,
  input: CreateSliceInput,
  output: Slice,
  service: SlicesService,
  run: (slices, context, input) => slices.create(context, input),
});

export const updateSlice = operation({
  name: 'updateSlice',
  summary: 'Edit, file, reorder, ship, drop or reopen a card',
  route: 'PATCH /slices/{id}',
  permission: WRITE_CARDS,
  input: UpdateSliceInput,
  output: Slice,
  service: SlicesService,
  run: (slices, context, input) => slices.update(context, input),
});

export const recordVerification = operation({
  name: 'recordVerification',
  summary: 'Record the evidence that lets a card ship, or withdraw it',
  route: 'PUT /slices/{id}/verification',
  permission: WRITE_CARDS,
  input: RecordVerificationInput,
  output: Slice,
  service: SlicesService,
  run: (slices, context, input) => slices.recordVerification(context, input),
});
