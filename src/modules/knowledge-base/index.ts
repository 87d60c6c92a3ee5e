export { KbBranch } from './branches/branches.dto.js';
export * from './branches/branches.operations.js';
export * from './catalog/catalog.operations.js';
export type { CountedType } from './catalog/types.dto.js';
export { nodeMarkdown } from './content/markdown.js';
export * from './graph/graph.operations.js';
export { KbNode, type KbNodeDetail, type NodePage, type SavedNode } from './graph/nodes.dto.js';
export { knowledgeApi, KnowledgeBaseModule } from './knowledge-base.module.js';
export type { BranchDiff, BranchReport } from './merge/merge.dto.js';
export * from './merge/merge.operations.js';

// For the modules that build on this one.
export { COMMIT, WORK_ITEM } from './branches/branches.dto.js';
export { BranchChats, BranchesService } from './branches/branches.service.js';
export type { Persona } from './catalog/personas.dto.js';
export { PersonasService } from './catalog/personas.service.js';
export { SourcesService } from './catalog/sources.service.js';
export { PERSONA_ID, TYPE_ID, type NodeType } from './catalog/types.dto.js';
export { TypesService, type Types } from './catalog/types.service.js';
export { livesInSection } from './content/fit.js';
export { findSection } from './content/sections.js';
export { BRANCH_ID, NODE_KEY, RUN_ID } from './graph/nodes.dto.js';
export { nodeSighting } from './graph/node-readings.js';
export { Views } from './graph/views.js';
export { RunSupervisor, type Supervision } from './graph/write-scope.js';
export { lockKnowledge } from './lock.js';
export { MergeService } from './merge/merge.service.js';
export { choices, keyOf, MAIN, parseKey, requireSlug, slug } from './names.js';
export { READ_KNOWLEDGE, WRITE_KNOWLEDGE } from './permissions.js';
export { KNOWLEDGE_SCOPE } from './undo/knowledge-history.js';
export { NodeWork } from './work/node-work.js';
export { WorkItems } from './work/work-items.js';
export * from './work/work-provider.js';

// For import and export.
export { defineType } from './catalog/type-definition.js';
export { DESCRIPTION, NAME, SaveTypeInput } from './catalog/types.dto.js';
export { MAX_CONTENT_LENGTH, readContentPatch } from './content/content-patch.js';
export { FRAGMENT_TYPE, type Fragment, type Piece, type Section } from './content/content.js';
export { isLink } from './content/fit.js';
export { fenced, piecesMarkdown } from './content/markdown.js';
export type { Link } from './graph/rows.js';
export type { Catalog } from './importing/catalog-import.js';
export { fingerprint } from './importing/fingerprint.js';
export type { Definition, IncomingContent, IncomingKnowledge, IncomingNode } from './importing/incoming.js';
export { KnowledgeExporter, type OutgoingNode } from './importing/knowledge-exporter.js';
export { KnowledgeImporter, requireUsableKeys } from './importing/knowledge-importer.js';
export { CONTAINS, MANUAL, type NodeName } from './names.js';
export * from './views.js';
