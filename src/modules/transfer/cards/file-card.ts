import type { IncomingCard, WordField } from '../../slices/index.js';

export type Status = NonNullable<IncomingCard['status']>;

/** Something that a card has no field for, under the file's own name for it. */
export type Detail = readonly [label: string, value: string];

/** A card as its file has it: dates and words as they are spelled, people by name, and texts of any length. */
export interface FileCard
  extends Omit<IncomingCard, 'key' | 'assigneeId' | WordField>, Partial<Record<WordField, string>> {
  /** Undefined for a row without an id. */
  key?: string;
  assignee?: string | null;
  details?: Detail[];
  /** Said once for the file, however many rows give it. */
  remark?: string;
}

export interface SkippedRow {
  line: number;
  noun: string;
  why: string;
}

export interface CardFile {
  /** Completes "Imported from". */
  source: string;
  /** Whether a repeated id is a later state of the card even under another title, as in a log. */
  isLog?: boolean;
  /** Each call reads the file from the start. */
  rows(): AsyncIterable<FileCard | SkippedRow>;
}

export const DATE_FIELDS = {
  createdAt: 'Created',
  updatedAt: 'Updated',
  closedAt: 'Closed',
  verifiedAt: 'Verified',
} as const;
export const DATE_NAMES = Object.keys(DATE_FIELDS) as (keyof typeof DATE_FIELDS)[];
