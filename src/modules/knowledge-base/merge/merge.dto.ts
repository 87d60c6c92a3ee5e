import { boolean, choice, Field, json, line, list, Optional, shape, text, type ValueOf } from '../../../core/index.js';
import { BranchIdInput } from '../branches/branches.dto.js';
import { PERSONA_ID } from '../catalog/types.dto.js';
import { MAX_CONTENT_LENGTH } from '../content/content-patch.js';
import { BRANCH_ID, KbLink, NODE_KEY } from '../graph/nodes.dto.js';

const CHANGE = choice('KnowledgeChangeKind', ['added', 'changed', 'removed']);
const TAKE = choice('ConflictSide', ['main', 'branch']);
const CONFLICT_KIND = choice('ConflictKind', [
  'both_changed',
  'both_added',
  'deleted_on_main',
  'deleted_in_branch',
  'unfit',
  'both_moved',
  'dangling_link',
  'cycle',
]);

export type ChangeKind = ValueOf<typeof CHANGE>;
export type ConflictKind = ValueOf<typeof CONFLICT_KIND>;

export class Conflict {
  @Field(line(50), 'Send it as `conflict` to settle this one') id!: string;
  @Field(CONFLICT_KIND) kind!: ConflictKind;
  @Field(NODE_KEY) node!: string;
  @Optional(text(), 'The field, section or link, where it is not the whole node') part?: string;
  @Field(text()) message!: string;
  @Optional(json('either'), 'What main had when the branch changed it; null for nothing') base!: unknown;
  @Optional(json('either')) main!: unknown;
  @Optional(json('either')) branch!: unknown;
}

export class NodeChange {
  @Field(NODE_KEY) node!: string;
  @Field(line(500)) title!: string;
  @Field(CHANGE) change!: ChangeKind;
  @Optional(list(text()), 'For a changed node, the fields and sections that differ') parts?: string[];
  @Optional(list(text()), 'The parts where a forced merge overwrites main\'s own change, or did; "node" is all of it')
  overwrites?: string[];
}

export class LinkChange extends KbLink {
  @Field(CHANGE, '"changed" is a move to another parent') change!: ChangeKind;
  @Optional(NODE_KEY) movedFrom?: string;
}

export class BranchDiff {
  @Field(BRANCH_ID) id!: string;
  @Field(list(shape(() => NodeChange))) changes!: NodeChange[];
  @Field(list(shape(() => LinkChange))) links!: LinkChange[];
  @Field(list(shape(() => Conflict)), 'What would stop a merge now') conflicts!: Conflict[];
}

export class OpenConflicts {
  @Field(BRANCH_ID) id!: string;
  @Field(list(shape(() => Conflict)), 'Those that remain') conflicts!: Conflict[];
}

export class BranchReport {
  @Field(text()) markdown!: string;
}

export class CompareInput extends BranchIdInput {
  @Field(NODE_KEY) node!: string;
}

export class BranchContextInput extends BranchIdInput {
  @Optional(list(PERSONA_ID, { max: 100 }), 'Only what these read') personas?: string[];
}

export class MergeInput extends BranchIdInput {
  @Optional(boolean, 'Settle every conflict for the branch, and drop links that cannot stand') force = false;
}

export class ResolveConflictInput extends BranchIdInput {
  @Field(line(50), "The conflict's id, from the diff") conflict!: string;
  @Optional(TAKE) take?: ValueOf<typeof TAKE>;
  @Optional(
    text({ max: MAX_CONTENT_LENGTH }),
    "Instead of `take`: a field's value, a section's markdown, a whole node's content as JSON, or a parent's key",
  )
  value?: string;
}
