import { posix } from 'node:path';

export const NOTE_EXTENSION = /\.(md|markdown)$/i;

const fold = (name: string): string => name.normalize('NFC').toLowerCase();

/** Finds the note that a link means, by its id: its path without the extension. */
export class NoteIndex {
  private readonly byPath = new Map<string, string>();
  private readonly byEnding = new Map<string, string[]>();
  private readonly byAlias = new Map<string, string[]>();

  constructor(notes: { id: string; aliases: string[] }[]) {
    for (const { id, aliases } of notes.toSorted((a, b) => a.id.length - b.id.length)) {
      const segments = fold(id).split('/');
      this.byPath.set(fold(id), id);
      for (const index of segments.keys()) add(this.byEnding, segments.slice(index).join('/'), id);
      for (const alias of new Set(aliases.map(fold))) add(this.byAlias, alias, id);
    }
  }

  /** Looks beside the linking note, then from the root, then anywhere, then by alias. Of several, the shortest path is first. */
  find(target: string, from: string): readonly string[] {
    const name = fold(target.replace(NOTE_EXTENSION, ''));
    const [beside, fromRoot] = [posix.join(posix.dirname(fold(from)), name), name.replace(/^\//, '')];
    const exact = (name.startsWith('/') ? undefined : this.byPath.get(beside)) ?? this.byPath.get(fromRoot);
    return exact ? [exact] : (this.byEnding.get(name) ?? this.byAlias.get(name) ?? []);
  }
}

function add(index: Map<string, string[]>, name: string, id: string): void {
  if (!index.get(name)?.push(id)) index.set(name, [id]);
}
