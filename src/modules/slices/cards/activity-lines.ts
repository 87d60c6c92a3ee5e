// How a card's activity describes a transition.
import { listed, quote } from '../../../core/index.js';
import { BLANK_VALUES, COLUMN_LABELS, FIELD_NAMES, fieldNamed, labelOf, WORD_FIELDS } from './card-fields.js';
import type { CardValues, FieldName } from './card-fields.js';
import type { CardPatch, Cause, EditCause, ImportCause, UndoCause } from './cause.js';

interface Change {
  before: CardValues | undefined;
  after: CardValues;
  wanted: CardPatch;
  patch: CardPatch;
}

/** The line for a new card names these, where they are not blank. */
const NAMED_AT_CREATION: FieldName[] = [...WORD_FIELDS, 'assigneeId', 'parentId', 'status'];

export function activityLine(change: Change, cause: Cause): string {
  const { override } = change.patch;
  const line = causeLine(change, cause);
  return override ? `${line} Overrode ${listed(override.checks.map(quote))}: ${override.reason}` : line;
}

function causeLine(change: Change, cause: Cause): string {
  if (cause.kind === 'edit') return `${editSentences(change, cause).join('. ')}.`;
  return cause.kind === 'undo' ? undoLine(change, cause) : importLine(change, cause);
}

function editSentences({ before, after, patch }: Change, { names }: EditCause): string[] {
  const describe = (name: FieldName): string =>
    fieldNamed(name).describe({ from: (before ?? BLANK_VALUES)[name], to: after[name], ...names });
  const confirmation = 'doneWhenState' in patch && !('doneWhen' in patch) ? ['Confirmed the done-when'] : [];
  if (before) return [...confirmation, ...FIELD_NAMES.filter((name) => isSetBy(patch, name)).map(describe)];
  return [
    after.areaId === null ? 'Created without an area' : `Created in ${quote(names.areaName)}`,
    ...NAMED_AT_CREATION.filter((name) => after[name] !== BLANK_VALUES[name]).map(describe),
  ];
}

function isSetBy(patch: CardPatch, name: FieldName): boolean {
  return name in patch || (fieldNamed(name).companion ?? name) in patch;
}

function undoLine({ before, patch }: Change, { ofCreation }: UndoCause): string {
  if (!before) return 'Brought back by an undo.';
  if (ofCreation) return 'Undid its creation. Dropped instead of deleted, to keep its notes and decisions.';
  const labels = new Set((Object.keys(patch) as (keyof CardPatch)[]).flatMap((column) => COLUMN_LABELS[column] ?? []));
  const status = patch.status ? ` It is ${patch.status} again.` : '';
  return `Undid a change to the ${[...labels].join(', the ') || 'card'}.${status}`;
}

/** It names what was taken from the file, and not the evidence that came or went with a status. */
function importLine({ before, wanted }: Change, { source, row }: ImportCause): string {
  if (!before) return `Imported from ${source}${row.name ? `, where it is ${quote(row.name)}` : ''}.`;
  const labels = FIELD_NAMES.filter((name) => name in wanted).map(labelOf);
  return `Changed the ${listed(labels)} by an import from ${source}.`;
}
