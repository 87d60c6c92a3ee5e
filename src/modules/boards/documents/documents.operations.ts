import { operation } from '../../../core/index.js';
import { READ_BRANCH, WRITE_BRANCH } from '../permissions.js';
import { AppliedMap, ApplyMapInput } from './apply.dto.js';
import { ApplyService } from './apply.service.js';
import { MapDocument, ReadDocumentInput } from './read.dto.js';
import { ReadService } from './read.service.js';

export const readDocument = operation({
  name: 'boardDocument',
  summary: 'Read a map, or part of it, as an mmap.v1 document, a tree or markdown',
  route: 'GET /boards/{id}/document',
  permission: READ_BRANCH,
  input: ReadDocumentInput,
  output: MapDocument,
  service: ReadService,
  run: (reader, context, input) => reader.read(context, input),
});

export const applyMap = operation({
  name: 'applyMap',
  summary: "Add an mmap.v1 document's blocks and links to a map, all or none",
  route: 'POST /boards/{id}/blocks',
  creates: true,
  permission: WRITE_BRANCH,
  input: ApplyMapInput,
  output: AppliedMap,
  service: ApplyService,
  run: (applier, context, input) => applier.apply(context, input),
});
