// A folder of markdown, as Obsidian and its like keep one.
import { posix } from 'node:path';
import { count, head, quote } from '../../../core/index.js';
import { CONTAINS, fenced, MANUAL, MAX_CONTENT_LENGTH, slug, type NodeName } from '../../knowledge-base/index.js';
import { fault, type Source } from '../importing/source.js';
import type { Tally } from '../importing/tally.js';
import { isExported, readExported } from './exported-reader.js';
import { readMarkdownFile, type MarkdownFile } from './front-matter.js';
import { section, type Gathering } from './gathering.js';
import { NOTE_EXTENSION, NoteIndex } from './note-index.js';
import { readProse, referencesIn, type Reference } from './prose.js';
import { listOf, textOf, textsOf, withKeys, type Mapping } from './values.js';

const ATTACHMENT =
  /\.(png|jpe?g|gif|bmp|svg|webp|avif|heic|pdf|mp[34]|m4a|wav|ogg|flac|webm|mov|mkv|canvas|base|csv|zip|docx?|xlsx?|pptx?)$/i;
/** An export may hold a node's text twice, and escaped. */
const LONGEST_FILE = 8 * MAX_CONTENT_LENGTH;

interface Note {
  id: string;
  path: string;
  aliases: string[];
  references: (Reference & { relation?: string })[];
}

export async function read(source: Source, tally: Tally, into: Gathering): Promise<void> {
  const vault = new Vault(source.paths ? source.name : 'Notes', into, tally);
  let files = 0;
  for (const stored of source.paths ?? ['']) {
    const path = (stored || source.name)
      .replaceAll('\\', '/')
      .split('/')
      .filter((part) => !/^\.{0,2}$/.test(part))
      .join('/');
    if (stored && (!NOTE_EXTENSION.test(path) || /(^|\/)\./.test(path))) {
      tally.skip('file', { path: stored }, 'It is hidden, or is not markdown.');
      continue;
    }
    const text = await source.text(stored);
    if (text.length > LONGEST_FILE)
      throw fault({ path }, `A node holds ${count(MAX_CONTENT_LENGTH, 'character')}. Split the note.`);
    const file = readMarkdownFile(text);
    if (isExported(file)) readExported(file, path, into);
    else vault.add(file, path);
    files++;
  }
  if (files === 0) throw fault(undefined, 'It holds no markdown files.');
  vault.finish();
}

/** The notes that were not written by an export. Each folder has a source of its own, so that two READMEs stay two. */
class Vault {
  private readonly source: string;
  private readonly notes: Note[] = [];
  private readonly folders = new Set<string>();

  constructor(
    private readonly name: string,
    private readonly into: Gathering,
    private readonly tally: Tally,
  ) {
    const id = slug(name) || 'notes';
    this.source = [MANUAL, 'cards'].includes(id) ? `${id}-notes` : id;
  }

  add({ properties, body, unreadable }: MarkdownFile, path: string): void {
    const id = path.replace(NOTE_EXTENSION, '');
    const { title: given, alias, aliases, ...others } = withKeys(properties, ['title', 'tags', 'aliases', 'alias']);
    const { document, references } = readProse(body);
    const [first] = document;
    const heading = document.length === 1 && first?.type === 'section' && /^\s*# /.test(body) ? first : undefined;
    const title = textOf(given).trim() || heading?.title || posix.basename(id);
    const names = [...namesIn(aliases), ...namesIn(alias)];
    if (unreadable)
      this.tally.remark(
        { path, line: unreadable.line },
        `The front matter is kept as text, since it is not valid YAML: ${unreadable.problem}.`,
      );
    const content = {
      fields: textsOf({ ...withWikilinks(others), aliases: names }),
      document: [
        ...(heading?.title === title ? heading.children : document),
        ...section('Front matter', unreadable ? fenced(unreadable.text) : ''),
      ],
    };
    this.into.define({ ...this.nameOf(id), title, content, where: { path } });
    this.notes.push({ id, path, aliases: [...names, title], references: [...references, ...referencesAmong(others)] });
    this.file(this.nameOf(id), path);
  }

  finish(): void {
    if (this.notes.length === 0) return;
    const index = new NoteIndex(this.notes);
    const unwritten = new Map<string, string>();
    for (const note of this.notes) this.link(note, index, unwritten);
    this.into.suggestSource(this.source, head(this.name, 200));
    this.into.suggestType({
      name: 'Note',
      description: 'A page of markdown.',
      form: 'structured',
      fields: { tags: 'Tags', aliases: 'Aliases' },
    });
    if (this.folders.size > 0) this.into.suggestType({ name: 'Folder', form: 'unstructured', category: 'folder' });
  }

  private nameOf(id: string, kind = 'note'): NodeName {
    return { source: this.source, kind, id };
  }

  /** Links it into its folder, and each folder into the one above. */
  private file(child: NodeName, path: string): void {
    const id = posix.dirname(child.id);
    if (id === '.') return;
    const folder = this.nameOf(id, 'folder');
    this.into.link(child, CONTAINS, folder, { path }, true);
    if (this.folders.has(id)) return;
    this.folders.add(id);
    this.into.define({ ...folder, title: posix.basename(id), content: { fields: {} }, where: { path: id } });
    this.file(folder, path);
  }

  /** `unwritten` has the first spelling of each name that matches no note. */
  private link({ id, path, references }: Note, index: NoteIndex, unwritten: Map<string, string>): void {
    for (const { target, form, relation = form === 'embed' ? 'embeds' : 'links-to' } of references) {
      const found = index.find(target, id);
      let [other] = found;
      if (found.length > 1)
        this.tally.remark(
          { path },
          `${count(found.length, 'note')} answer to ${quote(target)}. It was linked to ${quote(other)}; write the path for another.`,
        );
      if (!other && ATTACHMENT.test(target)) {
        this.tally.skip('attachment', { path }, `${quote(target)} is not markdown. Its name stays in the text.`);
      } else if (!other && form !== 'address') {
        const name = target.replace(NOTE_EXTENSION, '');
        other = unwritten.get(name.toLowerCase()) ?? name;
        unwritten.set(name.toLowerCase(), other);
      }
      if (other && other !== id) this.into.link(this.nameOf(id), relation, this.nameOf(other), { path });
    }
  }
}

function namesIn(value: unknown): string[] {
  const names = typeof value === 'string' ? value.split(',') : listOf(value).map(textOf);
  return names.map((name) => name.trim()).filter(Boolean);
}

/** YAML reads an unquoted `[[Note]]` as a list in a list. */
function withWikilinks(properties: Mapping): Mapping {
  const restore = (value: unknown): unknown => {
    if (!Array.isArray(value)) return value;
    const [only] = value;
    return value.length === 1 && Array.isArray(only) && typeof only[0] === 'string'
      ? `[[${textOf(only)}]]`
      : value.map(restore);
  };
  return Object.fromEntries(Object.entries(properties).map(([name, value]) => [name, restore(value)]));
}

/** A link in a property has the property's name for its relation. */
function referencesAmong(properties: Mapping): Note['references'] {
  return Object.entries(textsOf(withWikilinks(properties))).flatMap(([relation, text]) =>
    referencesIn(text).map((reference) => ({ ...reference, relation })),
  );
}
