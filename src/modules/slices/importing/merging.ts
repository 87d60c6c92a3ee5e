// Which of a file's values a card takes: a three-way merge of the file, the card, and what was last imported.
import { createHash } from 'node:crypto';
import { foldName } from '../areas/area-names.js';
import type { IncomingCard, PortableNote } from './portable-card.js';

const IMPORTED_AS_FINISHED = 'Imported as finished';

/** In place of the status's fingerprint, on a card that an undo had to drop where it would have deleted it. */
export const UNDONE = 'undone';

export const FIELD_LABELS = {
  title: 'title',
  spec: 'spec',
  constraints: 'constraints',
  doneWhen: 'done-when',
  evidence: 'evidence',
  status: 'status',
  tags: 'tags',
  area: 'area',
  assignee: 'assignee',
} as const;
export type FieldName = keyof typeof FIELD_LABELS;
export const FIELDS = Object.keys(FIELD_LABELS) as FieldName[];

export type Fingerprints = Partial<Record<FieldName, string | null>>;
type Content = Partial<Pick<IncomingCard, Exclude<FieldName, 'assignee'> | 'assigneeId'>>;

export interface Merge {
  taken: FieldName[];
  /** Edited here, and otherwise in the file. */
  left: FieldName[];
  /** What counts as last imported from now on. */
  imported: Fingerprints;
}

export function fingerprintsOf(card: Content): Fingerprints {
  const values: Record<FieldName, unknown> = {
    title: card.title,
    spec: card.spec,
    constraints: card.constraints,
    doneWhen: card.doneWhen,
    // The evidence that an import makes up comes and goes with the status.
    evidence: isImportedEvidence(card.evidence) ? '' : card.evidence,
    status: card.status,
    tags: card.tags?.toSorted(),
    area: card.area && foldName(card.area),
    assignee: card.assigneeId,
  };
  return Object.fromEntries(
    FIELDS.filter((name) => values[name] !== undefined).map((name) => [name, fingerprint(values[name])]),
  );
}

/** A field that no file has given yet was imported blank. */
export const BLANK = fingerprintsOf({
  spec: '',
  constraints: '',
  doneWhen: '',
  evidence: '',
  status: 'open',
  tags: [],
  area: null,
  assigneeId: null,
});

/** `isUnedited` is for a card that is known not to have changed since the file's values were its own. */
export function merge(file: Fingerprints, here: Fingerprints, last: Fingerprints, isUnedited: boolean): Merge {
  const result: Merge = { taken: [], left: [], imported: { ...last } };
  for (const name of FIELDS.filter((field) => field in file)) {
    const differs = file[name] !== here[name];
    if (differs && !isUnedited && here[name] !== last[name]) {
      result.left.push(name);
      continue;
    }
    if (differs) result.taken.push(name);
    result.imported[name] = file[name];
  }
  return result;
}

export function isImportedEvidence(evidence = ''): boolean {
  return evidence.startsWith(`${IMPORTED_AS_FINISHED} from `) && evidence.endsWith('Not verified here.');
}

export function importedEvidence(source: string, { finishedAs }: IncomingCard): string {
  return `${IMPORTED_AS_FINISHED} from ${source}${finishedAs ? ` (${finishedAs})` : ''}. Not verified here.`;
}

/**
 * The notes that a card lacks, given the `kind:md5` of those it has. An imported note is the importer's, and names its
 * first author in its text: nobody can write in another member's name.
 */
export function missingNotes(notes: PortableNote[], present: readonly string[], importer: string): PortableNote[] {
  const unmatched = new Map<string, number>();
  for (const digest of present) unmatched.set(digest, (unmatched.get(digest) ?? 0) + 1);
  const takeMatch = (kind: string, body: string): boolean => {
    const digest = `${kind}:${createHash('md5').update(body).digest('hex')}`;
    const amount = unmatched.get(digest) ?? 0;
    if (amount > 0) unmatched.set(digest, amount - 1);
    return amount > 0;
  };
  return notes.flatMap(({ kind, body, author, at }) => {
    const signed = author ? `${author} wrote:\n\n${body}` : body;
    if (takeMatch(kind, signed) || takeMatch(kind, body)) return [];
    return { kind, body: author === importer ? body : signed, at };
  });
}

function fingerprint(value: unknown): string {
  // A spreadsheet changes line endings, which is no edit.
  const plain = JSON.stringify(typeof value === 'string' ? value.replaceAll(/\r\n?/g, '\n') : value);
  return plain.length <= 10 ? plain : createHash('sha256').update(plain).digest('base64url').slice(0, 12);
}
