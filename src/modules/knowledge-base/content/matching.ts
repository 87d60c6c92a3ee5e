// Works out which section of an earlier document each section of a later one continues. Clients send no ids, so the
// evidence is what people go by: title, text and place.
import { groupBy } from '../../../core/index.js';
import type { Piece, Section } from './content.js';
import { isSection } from './sections.js';

/** The share of their words that two texts must have in common, to pass for versions of one text. */
const ALIKE = 0.5;
const COMPARED_LENGTH = 4000;
const MOST_COMPARED_PAIRS = 2500;

/** A section, while it is being matched. */
export class Entry {
  readonly children: Entry[];
  readonly title: string;
  readonly text: string;
  /** The section of the other document that is the same one. */
  match?: Entry;
  /** The earlier sections that it continues just as likely as its match. */
  rivals: Entry[] = [];
  private words?: Set<string>;

  constructor(
    readonly section: Section,
    readonly place: number,
  ) {
    this.children = entriesOf(section.children);
    this.title = section.title.toLowerCase();
    this.text = textOf(section.children);
  }

  likeness(other: Entry): number {
    if (this.text === other.text) return 1;
    const [own, theirs] = [this.wordSet(), other.wordSet()];
    return (2 * [...own].filter((word) => theirs.has(word)).length) / (own.size + theirs.size || 1);
  }

  private wordSet(): Set<string> {
    const opening = this.text.slice(0, COMPARED_LENGTH).toLowerCase();
    return (this.words ??= new Set(opening.match(/\p{Ideographic}|[\p{L}\p{N}]+/gu)));
  }
}

export function textOf(pieces: readonly Piece[]): string {
  const texts = pieces.map((piece) => (isSection(piece) ? `${piece.title}\n${textOf(piece.children)}` : piece.text));
  return texts.join('\n').trim();
}

/** Returns the top-level sections of `later`, each matched, as those within it are, to the one that it continues. */
export function matchSections(earlier: readonly Piece[], later: readonly Piece[]): Entry[] {
  const [olds, news] = [entriesOf(earlier), entriesOf(later)];
  const all: Sides = [withDescendants(olds), withDescendants(news)];
  for (const [[old], [first]] of groupsOf(all, ({ section }) => section.id)) pair(old, first);
  // Ids from another line of descent, such as that of a node which was deleted and added again, say nothing.
  const trustsIds = all[1].some(({ match }) => match);
  // A title that occurs once finds its section even under another parent.
  for (const [[old, ...more], [only, ...others]] of groupsOf(all, ({ title }) => title))
    if (more.length + others.length === 0 && old!.likeness(only!) >= ALIKE) pair(old, only);
  matchSiblings([olds, news], trustsIds);
  return news;
}

type Sides = [olds: Entry[], news: Entry[]];

function matchSiblings(siblings: Sides, trustsIds: boolean): void {
  for (const twins of groupsOf(siblings, ({ title, text }) => `${title}\n${text}`)) {
    if (isUneven(twins)) {
      pairWithinGaps(twins, siblings);
      for (const unmoved of groupsOf(twins, ({ place }) => place)) pairOff(unmoved);
    }
    pairOff(twins);
  }
  for (const namesakes of groupsOf(siblings, ({ title }) => title)) {
    pairAlike(namesakes);
    if (isUneven(namesakes)) pairWithinGaps(namesakes, siblings);
    const [olds, news] = unmatched(namesakes);
    if (olds.length > news.length) for (const entry of news) entry.rivals = olds;
    pairOff(namesakes);
  }
  for (const renamed of groupsOf(siblings, ({ text }) => text || undefined)) {
    if (isUneven(renamed)) pairWithinGaps(renamed, siblings);
    pairOff(renamed);
  }
  const [olds, news] = siblings;
  const unknown = news.filter(({ section }) => !(trustsIds && section.id));
  pairAlike([olds, unknown]);
  pairWithinGaps([olds, unknown], siblings);
  for (const { match, children } of news) matchSiblings([match?.children ?? [], children], trustsIds);
}

/** Pairs those that are more like each other than either is like any other. */
function pairAlike(sides: Sides): void {
  const [olds, news] = unmatched(sides);
  if (olds.length * news.length > MOST_COMPARED_PAIRS) return;
  for (const entry of news) {
    const old = mostLike(entry, olds);
    if (old && mostLike(old, news) === entry) pair(old, entry);
  }
}

function mostLike(entry: Entry, others: Entry[]): Entry | undefined {
  const scores = others.map((other) => (entry.text ? entry.likeness(other) : 0));
  const best = Math.max(ALIKE, ...scores);
  return scores.indexOf(best) === scores.lastIndexOf(best) ? others[scores.indexOf(best)] : undefined;
}

/** Pairs those that follow the same matched sibling, where as many do so now as did before. */
function pairWithinGaps(sides: Sides, siblings: Sides): void {
  const gaps = new Map<Entry, number>();
  for (const list of siblings) {
    let gap = -1;
    for (const entry of list) {
      if (entry.match) gap = (list === siblings[0] ? entry : entry.match).place;
      else gaps.set(entry, gap);
    }
  }
  for (const gap of groupsOf(sides, (entry) => gaps.get(entry))) if (!isUneven(gap)) pairOff(gap);
}

function pairOff(sides: Sides): void {
  const [olds, news] = unmatched(sides);
  news.forEach((entry, index) => pair(olds[index], entry));
}

function pair(old: Entry | undefined, entry: Entry | undefined): void {
  if (old && entry) [old.match, entry.match] = [entry, old];
}

/** Groups the unmatched entries by a key that both sides have. */
function groupsOf(sides: Sides, keyOf: (entry: Entry) => string | number | undefined): Sides[] {
  const [olds, news] = unmatched(sides).map((entries) => groupBy(entries, keyOf));
  return [...news!].flatMap(([key, group]): Sides[] =>
    key !== undefined && olds!.has(key) ? [[olds!.get(key)!, group]] : [],
  );
}

function isUneven([olds, news]: Sides): boolean {
  return olds.length !== news.length;
}

function unmatched([olds, news]: Sides): Sides {
  return [olds.filter(({ match }) => !match), news.filter(({ match }) => !match)];
}

function entriesOf(pieces: readonly Piece[]): Entry[] {
  return pieces.filter(isSection).map((section, place) => new Entry(section, place));
}

function withDescendants(entries: Entry[]): Entry[] {
  return entries.flatMap((entry) => [entry, ...withDescendants(entry.children)]);
}
