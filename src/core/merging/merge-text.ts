import { align, textsOf, type Slot } from './align.js';
import { splitSentences, type Sentence } from './sentences.js';

/**
 * Combines two sides' changes to a markdown text, sentence by sentence, or returns undefined if they collide. A code
 * block or a diagram counts as one sentence. What both added in one place is all kept, with theirs first.
 */
export function mergeText(base: string, ours: string, theirs: string): string | undefined {
  if (ours === base || ours === theirs) return theirs;
  if (theirs === base) return ours;
  const versions = [base, ours, theirs] as const;
  const merged = mergeLines(...each(versions, (text) => text.replaceAll('\r\n', '\n')));
  return changed(...each(versions, (text) => text.includes('\r\n'))) ? merged?.replaceAll('\n', '\r\n') : merged;
}

type Three<T> = readonly [base: T, ours: T, theirs: T];

function each<T, U>(versions: Three<T>, map: (version: T) => U): Three<U> {
  return [map(versions[0]), map(versions[1]), map(versions[2])];
}

function changed<T>(base: T, ours: T, theirs: T): T {
  return ours === base ? theirs : ours;
}

function mergeLines(...versions: Three<string>): string | undefined {
  if (new Set(versions).size < 3) return changed(...versions);
  const [base, ...sides] = each(versions, splitSentences);
  const [ours, theirs] = sides.map((side) => align(base, side));
  const sentences = ours && theirs && !disputesMove(base, ours, theirs) && mergeSlots(base, ours, theirs);
  if (!sentences) return undefined;
  const lead = changed(...each(versions, (text) => text.slice(0, text.length - text.trimStart().length)));
  const tail = changed(...each(versions, (text) => text.slice(text.trimEnd().length)));
  const merged = lead + sentences.map(({ text, gap = '\n\n' }, index) => (index > 0 ? gap : '') + text).join('') + tail;
  // If it reads as other sentences than it was made of, two have run together, or a code block has swallowed one.
  return isSame(splitSentences(merged), sentences) ? merged : undefined;
}

function mergeSlots(base: Sentence[], ours: Slot[], theirs: Slot[]): Sentence[] | undefined {
  const merged: Sentence[] = [];
  let orphanedGap: string | undefined;
  const add = (sentences: Sentence[], gap: string | undefined): void => {
    for (const [index, sentence] of sentences.entries())
      merged.push(index > 0 ? sentence : { ...sentence, gap: wider(gap, orphanedGap) });
    if (sentences.length > 0) orphanedGap = undefined;
  };
  for (const [index, our] of ours.entries()) {
    const their = theirs[index]!;
    if (isStranded(base, index, ours, theirs) || isStranded(base, index, theirs, ours)) return undefined;
    const inserters = insertersOf(our, their);
    // Two first drafts of an empty text are rivals, and not additions to anything.
    if (!inserters || (base.length === 0 && inserters.length > 1)) return undefined;
    for (const { inserted } of inserters) add(inserted, inserted[0]!.gap ?? inserters[0]!.now[0]?.gap);

    const isDisputed = our.fate !== 'kept' && their.fate !== 'kept';
    if (isDisputed && (our.fate !== their.fate || !isSame(our.now, their.now))) return undefined;
    const { now, fate } = our.fate === 'kept' ? their : our;
    const was = base[index]?.gap;
    const gap = inserters.at(-1)?.now[0]?.gap ?? changed(was, our.now[0]?.gap ?? was, their.now[0]?.gap ?? was);
    add(now, gap);
    // One side made this sentence open a paragraph and the other deleted it, so the next one opens the paragraph.
    if (fate === 'deleted' && gap !== was) orphanedGap = wider(gap, orphanedGap);
  }
  return merged;
}

/** Returns the slots whose insertions are kept, in order, or undefined if they partly repeat each other. */
function insertersOf(our: Slot, their: Slot): Slot[] | undefined {
  if (isSame(our.inserted.slice(0, their.inserted.length), their.inserted)) return our.inserted.length > 0 ? [our] : [];
  if (isSame(their.inserted.slice(0, our.inserted.length), our.inserted)) return [their];
  if (overlap(our.inserted, their.inserted)) return undefined;
  // What carries on a line or a list must come before what starts a new paragraph.
  const [ourGap, theirGap] = [our.inserted[0]!.gap, their.inserted[0]!.gap];
  return breaksIn(ourGap) < breaksIn(theirGap) ? [our, their] : [their, our];
}

/** Whether what one side inserted here has lost its place through the other's changes, or would be said twice. */
function isStranded(base: Sentence[], index: number, side: Slot[], other: Slot[]): boolean {
  const { inserted } = side[index]!;
  if (inserted.length === 0) return false;
  const [before, after] = [other[index - 1], other[index]!];
  if (after.continues) return true;
  let first = index - 1;
  while (other[first]?.continues) first--;
  if ([other[first], after].some((slot) => slot?.fate === 'rewritten' && overlap(slot.now, inserted))) return true;
  if (before?.fate !== 'deleted' || breaksIn(inserted[0]!.gap) > 0) return false;
  return first === 0 || base.slice(first, index).some(({ gap }) => breaksIn(gap) > 0);
}

/** A move reads as a deletion and an insertion, so it would quietly undo the other side's deletion, or double its move. */
function disputesMove(base: Sentence[], ours: Slot[], theirs: Slot[]): boolean {
  const gone = base.filter((_, index) => ours[index]!.fate !== 'kept' && theirs[index]!.fate !== 'kept');
  const written = ({ inserted, now, fate }: Slot): Sentence[] => (fate === 'kept' ? inserted : inserted.concat(now));
  const byOneSide = ours.flatMap((our, index) => {
    const both = [written(our), written(theirs[index]!)] as const;
    return isSame(...both) ? [] : both.flat();
  });
  return overlap(gone, byOneSide);
}

function isSame(a: Sentence[], b: Sentence[]): boolean {
  return a.length === b.length && a.every(({ text }, index) => text === b[index]!.text);
}

function overlap(a: Sentence[], b: Sentence[]): boolean {
  const texts = new Set(textsOf(a));
  return b.some(({ text }) => texts.has(text));
}

function breaksIn(gap = ''): number {
  return gap.split('\n').length - 1;
}

function wider(gap: string | undefined, other: string | undefined): string | undefined {
  return other !== undefined && breaksIn(other) > breaksIn(gap) ? other : gap;
}
