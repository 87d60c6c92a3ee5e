// A card as it travels in and out of a workspace.
import type { Status } from '../cards/slices.dto.js';

export interface PortableNote {
  kind: 'note' | 'decision';
  body: string;
  author?: string | null;
  at?: string;
}

/** A card on its way in, within the limits of its fields. What is undefined, its file says nothing about. */
export interface IncomingCard {
  line: number;
  /** The same in every import of this card. */
  key: string;
  /** What its file calls it. */
  name?: string;
  externalKey?: string;
  title: string;
  spec?: string;
  constraints?: string;
  doneWhen?: string;
  evidence?: string;
  status?: Status;
  /** How its tracker put it, such as "Released". */
  finishedAs?: string;
  tags?: string[];
  area?: string | null;
  assigneeId?: string | null;
  createdAt?: string;
  updatedAt?: string;
  closedAt?: string;
  verifiedAt?: string;
  evidenceOutdated?: boolean;
  notes: PortableNote[];
  /** Keys. */
  blockedBy?: string[];
  blocks?: string[];
}

export interface OutgoingCard {
  ref: string;
  title: string;
  status: Status;
  area: string | null;
  assignee: string | null;
  tags: string[];
  spec: string;
  constraints: string;
  doneWhen: string;
  evidence: string;
  evidenceOutdated: boolean;
  /** Refs, of closed cards too. */
  blockedBy: string[];
  notes: PortableNote[];
  createdAt: string;
  updatedAt: string;
  closedAt: string | null;
  verifiedAt: string | null;
  externalKey: string | null;
  /** Tells this workspace's refs from another's. */
  origin: string;
}

/** Where an import says what it did. */
export interface ImportLog {
  count(noun: string, outcome: 'created' | 'updated' | 'unchanged', amount?: number): void;
  skip(noun: string, line: number, why: string): void;
  remark(line: number, text: string): void;
  example(title: string): void;
}

export function originOf(workspaceId: string): string {
  return `throughline:${workspaceId}`;
}

/** By the card's number, which outlives a change of the card key. */
export function keyOfExported(origin: string, ref: string): string {
  return `${origin}#${/^\w+-(\d+)$/.exec(ref)?.[1] ?? ref}`;
}

/** The number of the card, if the key is from this workspace's own export. */
export function ownNumberOf(workspaceId: string, key: string): number | undefined {
  const [origin, number = ''] = key.split('#');
  return origin === originOf(workspaceId) && /^\d{1,9}$/.test(number) ? Number(number) : undefined;
}
