// A card as it travels in and out of a workspace.
import { bylineOf } from '../../../shared/byline.js';
import type { CardValues } from '../cards/card-fields.js';
import type { FileRow } from '../cards/cause.js';

export interface PortableNote {
  kind: 'note' | 'decision' | 'withdrawn';
  body: string;
  author?: string | null;
  /** The name of the key that its author wrote it with. */
  key?: string | null;
  byAssistant?: boolean;
  at?: string;
}

interface PortableSource {
  commit: string | null;
  /** An email, and the name of that person's key. */
  author: string | null;
  key: string | null;
  keyKind: string | null;
  at: string;
}

export type PortableVerification = PortableSource & { evidence: string };
export type PortableCheck = PortableSource & {
  name: string;
  status: string;
  url: string | null;
  summary: string | null;
};

export interface PortableQuestion {
  question: string;
  options: string[];
}

/** A card on its way in, within the limits of its fields. What is undefined, its file says nothing about. */
export interface IncomingCard extends Partial<Omit<CardValues, 'areaId'>>, FileRow {
  /** The same in every import of this card. */
  key: string;
  externalKey?: string;
  title: string;
  /** By name, since the area may not exist yet. */
  area?: string | null;
  createdAt?: string;
  notes: PortableNote[];
  /** Open ones. Only a card that the import creates takes them, so that no repeat asks what was answered here. */
  questions?: PortableQuestion[];
  /** Keys. */
  parent?: string | null;
  blockedBy?: string[];
  blocks?: string[];
}

/** Where an import says what it did. */
export interface ImportLog {
  count(noun: string, outcome: 'created' | 'updated' | 'unchanged', amount?: number): void;
  skip(noun: string, line: number, why: string): void;
  remark(line: number, text: string): void;
  example(title: string): void;
}

export function signatureOf({ author, key, byAssistant = false }: PortableNote): string | undefined {
  return author ? bylineOf({ name: author, keyName: key, byAssistant }) : undefined;
}

export function originOf(workspaceId: string): string {
  return `throughline:${workspaceId}`;
}

/** The key holds the card's number, which outlives a change of the card key. */
export function keyOfExported(origin: string, ref: string): string {
  return `${origin}#${/^\w+-(\d+)$/.exec(ref)?.[1] ?? ref}`;
}

/** Returns the number of the card, if the key is from this workspace's own export. */
export function ownNumberOf(workspaceId: string, key: string): number | undefined {
  const [origin, number = ''] = key.split('#');
  return origin === originOf(workspaceId) && /^\d{1,9}$/.test(number) ? Number(number) : undefined;
}

/** Returns a key as a report shows it. */
export function shownKey(key: string): string {
  return key.replace(/^throughline:[^#]*/, '');
}
