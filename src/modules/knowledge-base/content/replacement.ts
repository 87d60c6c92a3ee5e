// What replacing a document keeps, and what its writer is told.
import { listed, quote } from '../../../core/index.js';
import type { ContentPatch } from './content-patch.js';
import type { Content, Piece, Section } from './content.js';
import { isSectionOf, type TypeRules } from './fit.js';
import { identified } from './identity.js';
import { textOf } from './matching.js';
import { hasText, isSection, numberSections, sameTitle } from './sections.js';

const MOST_QUOTED = 20;

/**
 * Fields are merged, and so are those that live in sections: one that the patch leaves out stays, and null removes it.
 * Returns the patch with those sections, and the titles of the ones that it had left out.
 */
export function withDeclaredSections(
  patch: ContentPatch,
  current: Content | null,
  { fields }: TypeRules,
): { whole: ContentPatch; kept: string[] } {
  const before = current?.document ?? [];
  if (!patch.document && patch.body === undefined) {
    const cleared = fields.filter(
      ({ name }) => patch.fields[name] === null && !Object.hasOwn(current?.fields ?? {}, name),
    );
    const document = before.filter((piece) => !cleared.some((field) => isSectionOf(field, piece)));
    return { whole: document.length < before.length ? { ...patch, document } : patch, kept: [] };
  }
  const document: Piece[] = [
    ...(patch.document ?? (patch.body ? [{ type: 'markdown' as const, text: patch.body }] : [])),
  ];
  const omitted = fields.filter(
    (field) => !Object.hasOwn(patch.fields, field.name) && !document.some((piece) => isSectionOf(field, piece)),
  );
  const sections = before.filter(isSection);
  const kept = sections.filter((section) => hasText(section) && omitted.some((field) => isSectionOf(field, section)));
  for (const section of kept) document.splice(placeOf(section, sections, document), 0, section);
  return { whole: kept.length > 0 ? { fields: patch.fields, document } : patch, kept: kept.map(({ title }) => title) };
}

/** A section goes after the nearest that it used to follow, or else before all sections. */
function placeOf(section: Section, before: Section[], document: Piece[]): number {
  const places = new Map(document.map((piece, index) => [isSection(piece) && piece.title.toLowerCase(), index]));
  const previous = before.slice(0, before.indexOf(section)).findLast(({ title }) => places.has(title.toLowerCase()));
  if (previous) return places.get(previous.title.toLowerCase())! + 1;
  return document.some(isSection) ? document.findIndex(isSection) : document.length;
}

export function sectionReport(
  before: Content | null | undefined,
  after: Content | null,
  kept: string[],
): { removedSections?: string[]; notices: string[] } {
  if (!before?.document) return { notices: [] };
  const now = new Map(sectionsIn(identified(after?.document ?? [], before.document)).map((each) => [each.id, each]));
  const [removed, renamed]: [string[], string[]] = [[], []];
  for (const { id, title, children } of sectionsIn(identified(before.document))) {
    const successor = now.get(id);
    if (successor && sameTitle(successor.title, title)) continue;
    if (successor && textOf(successor.children) === textOf(children)) renamed.push(title);
    else removed.push(title);
  }
  const notices = [
    removed.length > 0 && `Removed ${named(removed)}.`,
    renamed.length > 0 && `Renamed ${named(renamed)}.`,
    kept.length > 0 && `Kept ${named(kept)}, which you left out: a field's section goes when the field is set to null.`,
  ];
  return {
    removedSections: removed.length > 0 ? removed : undefined,
    notices: notices.filter((text) => text !== false),
  };
}

function sectionsIn(document: Piece[]): Section[] {
  return numberSections(document).map(({ section }) => section);
}

function named(titles: string[]): string {
  const more = titles.length > MOST_QUOTED ? [`${titles.length - MOST_QUOTED} more`] : [];
  return `the section${titles.length > 1 ? 's' : ''} ${listed([...titles.slice(0, MOST_QUOTED).map(quote), ...more])}`;
}
