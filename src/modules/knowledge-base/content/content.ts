import { choice, type ValueOf } from '../../../core/index.js';

export const FRAGMENT_TYPE = choice('FragmentType', ['markdown', 'mermaid', 'plantuml', 'wireframe']);

export interface Fragment {
  type: ValueOf<typeof FRAGMENT_TYPE>;
  text: string;
}

export interface Section {
  type: 'section';
  title: string;
  children: Piece[];
  /** It outlasts the title, and is never shown. A document whose sections have none derives them from its text. */
  id?: string;
  /** The ids of namesakes that vanished in the write which changed this one, and which it may just as well continue. */
  rivals?: string[];
}

export type Piece = Section | Fragment;
export type FieldValue = string | number | boolean;

/** A node has a document or the older body, never both. */
export interface Content {
  fields: Record<string, FieldValue>;
  document?: Piece[];
  body?: string;
}

/** What a branch can change of a node, and so what a merge compares. A pointer's content is null. */
export interface Snapshot {
  title: string;
  uri: string | null;
  content: Content | null;
}

export function snapshotOf({ title, uri, content }: Snapshot): Snapshot {
  return { title, uri, content };
}
