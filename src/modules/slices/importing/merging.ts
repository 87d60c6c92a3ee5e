// Which of a file's values a card takes: a three-way merge of the file, the card, and what was last imported.
import { hash } from 'node:crypto';
import { foldName } from '../areas/area-names.js';
import { BLANK_VALUES, byField, FIELD_NAMES, type FieldName } from '../cards/card-fields.js';
import { isImportedEvidence } from '../cards/imported-evidence.js';
import type { Fingerprints } from './imported-card.entity.js';
import { signatureOf, type IncomingCard, type PortableNote } from './portable-card.js';

/** In place of the status's fingerprint, on a card that an undo had to drop where it would have deleted it. */
export const UNDONE = 'undone';

export interface Merge {
  taken: FieldName[];
  /** Edited here, and otherwise in the file. */
  left: FieldName[];
  /** What counts as last imported from now on. */
  imported: Fingerprints;
}

/** Returns the fingerprints of the fields that the card gives. */
export function fingerprintsOf(card: Partial<Pick<IncomingCard, Exclude<FieldName, 'areaId'> | 'area'>>): Fingerprints {
  const comparable: Partial<Record<FieldName, unknown>> = {
    // The evidence that an import makes up comes and goes with the status.
    evidence: isImportedEvidence(card.evidence) ? '' : card.evidence,
    tags: card.tags?.toSorted(),
    areaId: card.area && foldName(card.area),
  };
  const fingerprints: Fingerprints = {};
  for (const name of FIELD_NAMES) {
    const value = name === 'areaId' || name in comparable ? comparable[name] : card[name];
    if (value !== undefined) fingerprints[name] = fingerprint(value);
  }
  return fingerprints;
}

/** A new card counts as imported blank, in the fields that its file does not give. */
export const BLANK = fingerprintsOf({ ...BLANK_VALUES, area: null });
const NEVER_AGREED: Fingerprints = byField(FIELD_NAMES, () => null);

/** Returns fingerprints as a record stores them. */
export function withoutBlanks(fingerprints: Fingerprints): Fingerprints {
  const names = FIELD_NAMES.filter((name) => fingerprints[name] !== BLANK[name]);
  return byField(names, (name) => fingerprints[name]);
}

/** Returns a fingerprint or null for every field. One that the record lacks was blank, or did not exist yet. */
export function lastImported(record: { fingerprints?: Fingerprints | null } | null): Fingerprints {
  return record?.fingerprints ? { ...BLANK, ...record.fingerprints } : NEVER_AGREED;
}

/** `isUnedited` is for a card that is known not to have changed since the file's values were its own. */
export function merge(file: Fingerprints, here: Fingerprints, last: Fingerprints, isUnedited: boolean): Merge {
  const result: Merge = { taken: [], left: [], imported: { ...last } };
  for (const name of FIELD_NAMES.filter((field) => field in file)) {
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

/**
 * Returns the notes that a card lacks, given the `kind:md5` of those it has. An imported note is the importer's, and names its
 * first author in its text: nobody can write in another member's name.
 */
export function missingNotes(notes: PortableNote[], present: readonly string[], importer: string): PortableNote[] {
  const unmatched = new Map<string, number>();
  for (const digest of present) unmatched.set(digest, (unmatched.get(digest) ?? 0) + 1);
  const takeMatch = (kind: string, body: string): boolean => {
    const digest = `${kind === 'note' ? kind : 'decision'}:${hash('md5', body)}`;
    const amount = unmatched.get(digest) ?? 0;
    if (amount > 0) unmatched.set(digest, amount - 1);
    return amount > 0;
  };
  return notes.flatMap((note) => {
    const { kind, body, author, byAssistant, at } = note;
    const signedBy = (name?: string | null): string => (name ? `${name} wrote:\n\n${body}` : body);
    const signed = signedBy(byAssistant ? signatureOf(note) : author);
    // An earlier import of this note may have come from a file that named no keys.
    if ([signed, signedBy(author), body].some((text) => takeMatch(kind, text))) return [];
    return { kind, body: author === importer && !byAssistant ? body : signed, at };
  });
}

function fingerprint(value: unknown): string {
  // A spreadsheet changes line endings, which is no edit.
  const plain = JSON.stringify(typeof value === 'string' ? value.replaceAll(/\r\n?/g, '\n') : value);
  return plain.length <= 10 ? plain : hash('sha256', plain, 'base64url').slice(0, 12);
}
