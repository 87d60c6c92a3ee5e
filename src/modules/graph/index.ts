export { graphApi, GraphModule } from './graph.module.js';
export { findMissingLinks, getEdgeSignal, getGraph, reviewMap } from './graph.operations.js';
export type { MapReview } from './review/review.dto.js';
