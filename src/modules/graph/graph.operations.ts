import { longRead, operation } from '../../core/index.js';
import { READ_BRANCH } from '../boards/index.js';
import { SearchIndexer } from '../search/index.js';
import { MissingLinksService } from './relatedness/missing-links.service.js';
import { EdgeSignal, EdgeSignalInput, MissingLinks, MissingLinksInput } from './relatedness/relatedness.dto.js';
import { SignalsService } from './relatedness/signals.service.js';
import { MapReviewService } from './review/map-review.service.js';
import { MapReview, MapReviewInput } from './review/review.dto.js';
import { BoardGraph, GraphInput } from './structure/structure.dto.js';
import { StructureService } from './structure/structure.service.js';

export const getGraph = operation({
  name: 'boardGraph',
  summary: "Count a map's blocks, links and islands, and find its hubs",
  route: 'GET /boards/{id}/graph',
  permission: READ_BRANCH,
  input: GraphInput,
  output: BoardGraph,
  service: StructureService,
  run: (structure, context, input) => structure.describe(context, input),
});

export const findMissingLinks = longRead({
  name: 'missingLinks',
  summary: 'Suggest pairs of blocks to link, by shared neighbours and by meaning',
  route: 'GET /boards/{id}/missing-links',
  permission: READ_BRANCH,
  catchUp: SearchIndexer,
  input: MissingLinksInput,
  output: MissingLinks,
  service: MissingLinksService,
  gather: (finder, context, input) => finder.find(context, input),
});

export const getEdgeSignal = operation({
  name: 'edgeSignal',
  summary: "Measure a map's links by weight, co-editing or meaning",
  route: 'GET /boards/{id}/edge-signal',
  permission: READ_BRANCH,
  catchUp: SearchIndexer,
  input: EdgeSignalInput,
  output: EdgeSignal,
  service: SignalsService,
  run: (signals, context, input) => signals.read(context, input),
});

export const reviewMap = longRead({
  name: 'boardReview',
  summary: "Check a map's layout, and draw it",
  route: 'GET /boards/{id}/review',
  permission: READ_BRANCH,
  input: MapReviewInput,
  output: MapReview,
  service: MapReviewService,
  gather: (reviewer, context, input) => reviewer.review(context, input),
});
