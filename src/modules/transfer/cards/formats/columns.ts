import { byField, labelOf, TEXT_FIELDS, WORD_FIELDS } from '../../../slices/index.js';
import { unguard } from '../formula-guard.js';
import type { Detail } from '../file-card.js';
import { squash } from '../reading/statuses.js';
import { isKeptAsText } from '../reading/words.js';

/** The headers that can hold each part of a card, squashed. The first that a file has is the one. */
const HEADERS = {
  title: 'title summary taskname task cardname issuetitle name subject issue item titel titre título zusammenfassung',
  id: 'issuekey key id identifier issueid taskid cardid number ref',
  // These go by their labels, unless a line below gives more headers.
  ...byField([...TEXT_FIELDS, ...WORD_FIELDS], (name) => squash(labelOf(name))),
  spec: 'spec description body details carddescription beschreibung descripción notes',
  doneWhen: 'donewhen acceptancecriteria definitionofdone',
  status: 'status state',
  area: 'area projectname project projects team',
  assignee: 'assigneeemail assignee assignedto owner',
  tags: 'tags labels label tag',
  notes: 'comment comments notes note',
  createdAt: 'created createdat createdatutc createddate createdon datecreated',
  updatedAt: 'updated updatedat updatedatutc updateddate updatedon lastmodified modified',
  closedAt: 'closed closedat closedatutc closeddate resolved resolvedat completed completedat completedon done',
  canceledAt: 'canceled cancelled canceledat',
  verifiedAt: 'verified verifiedat',
  evidenceOutdated: 'evidenceoutdated',
  blockedBy: 'blockedby inwardissuelinkblocks inwardissuelinkblocker dependson',
  blocks: 'blocks blocking outwardissuelinkblocks outwardissuelinkblocker',
  externalKey: 'externalkey',
};
/** Only a dialect that names a header for `parent` has it. */
export type Part = keyof typeof HEADERS | 'parent';

const CHOICES: (readonly [Part, string[]])[] = [
  ...Object.entries(HEADERS).map(([part, names]) => [part as Part, names.split(' ')] as const),
  ['parent', []],
];
const TITLES = new Set(HEADERS.title.split(' '));
const KNOWN = new Set(CHOICES.flatMap(([, names]) => names));

/** Jira repeats a header once for each value. For the other parts, a repeat is a different field. */
const LISTS = new Set<Part>(['tags', 'notes', 'blockedBy', 'blocks']);

export function nameOf(header: string): string {
  return squash(header.replace(/^custom field \((.*)\)$/i, '$1'));
}

export function hasTitle(headers: string[]): boolean {
  return headers.some((header) => TITLES.has(nameOf(header)));
}

/**
 * How much a row looks like a header. One cell alone may be a heading above it. A header without a title column rates as
 * high as any, so that no row of data below it is taken for one.
 */
export function rateHeader(headers: string[]): number {
  if (hasTitle(headers)) return headers.filter(Boolean).length > 1 ? 2 : 1;
  return headers.filter((header) => KNOWN.has(nameOf(header))).length >= 3 ? 2 : 0;
}

/** Which of a file's columns holds what. */
export class Columns {
  private readonly names: string[];
  private readonly places = new Map<Part, number[]>();
  private readonly unplaced: number[];

  /** `overrides` gives other headers for a part; `silent` are headers that are not worth keeping as text. */
  constructor(
    readonly headers: string[],
    overrides: Partial<Record<Part, string[]>>,
    silent: string[],
  ) {
    this.names = headers.map(nameOf);
    const free = new Set(this.names.keys());
    for (const [part, usual] of CHOICES) {
      const placesOf = (name: string): number[] => [...free].filter((index) => this.names[index] === name);
      const found = (overrides[part] ?? usual).map(placesOf).find((places) => places.length > 0);
      if (!found) continue;
      this.places.set(part, LISTS.has(part) ? found : found.slice(0, 1));
      for (const index of this.places.get(part)!) free.delete(index);
    }
    this.unplaced = [...free].filter((index) => !silent.includes(this.names[index]!));
  }

  isRepeatedIn(cells: string[]): boolean {
    return this.names.length > 1 && this.names.every((name, index) => nameOf(cells[index] ?? '') === name);
  }

  /** Each is undefined where the file has no such column. */
  read(cells: string[]): Row {
    const at = (index: number): string => unguard(cells[index] ?? '');
    const all = (part: Part): string[] | undefined => this.places.get(part)?.map(at);
    const words = WORD_FIELDS.flatMap(
      (name) => this.places.get(name)?.filter((index) => isKeptAsText(name, at(index).trim())) ?? [],
    );
    const kept = [...words, ...this.unplaced];
    return {
      all: (part) => all(part)?.filter((cell) => cell.trim() !== ''),
      text: (part) => all(part)?.[0],
      word: (part) => all(part)?.[0]?.trim(),
      named: (name) => at(this.names.indexOf(name)).trim(),
      details: kept.length > 0 ? this.detailsOf(kept, at) : undefined,
    };
  }

  private detailsOf(indexes: number[], at: (index: number) => string): Detail[] {
    const values = new Map<string, string>();
    for (const index of indexes) {
      const value = at(index).trim();
      if (value === '') continue;
      const label = this.headers[index]!.replace(/^custom field \((.*)\)$/i, '$1') || `Column ${index + 1}`;
      values.set(label, values.has(label) ? `${values.get(label)}, ${value}` : value);
    }
    // By label, so that columns in another order are no change.
    return [...values].toSorted(([a], [b]) => (a.toLowerCase() < b.toLowerCase() ? -1 : 1));
  }
}

export interface Row {
  all(part: Part): string[] | undefined;
  text(part: Part): string | undefined;
  word(part: Part): string | undefined;
  /** By its squashed header, and '' without one. */
  named(name: string): string;
  details?: Detail[];
}
