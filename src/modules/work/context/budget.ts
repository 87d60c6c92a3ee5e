import { head } from '../../../core/index.js';
import { containedIn } from '../../slices/index.js';

const SECTIONS = [
  'Handover',
  'Constraints',
  'Done when',
  'Questions',
  'Checks',
  'Spec',
  'Parts',
  'Decisions',
  'Blockers',
  'Evidence',
  'Notes',
  'From the map',
  'Knowledge',
  'Linked cards',
  'Related',
  'Left out',
] as const;
const contained = containedIn({ sections: SECTIONS, facts: ['Ref', 'Held by'] });

/** The beginning of a part, which it gets before any earlier part grows past its own. */
const OPENING = 400;
/** Less of a part than this says nothing. */
const SHORTEST_CUT = 40;
const CUT = ' […]';

export interface Part {
  section: (typeof SECTIONS)[number];
  text: string;
  /** What it is, where its section holds several parts. */
  name?: string;
  /** The call that reads the whole of it. */
  fetch: string;
  /** It is shown whole before anything else gets room. */
  essential?: boolean;
}

/**
 * Returns a heading and its parts in at most `limit` characters. Essential parts get room first, and the others in
 * their order, which all keep.
 * `headings` are ways to put the heading, from the fullest to the least that must be said.
 */
export function fitToBudget(headings: string[], all: Part[], limit: number): string {
  const parts = all.filter(({ text }) => text).map((part) => ({ ...part, text: contained(part.text) }));
  const whole = render(
    headings[0]!,
    parts,
    parts.map(({ text }) => text),
  );
  if (whole.length <= limit) return whole;

  const noticeLimit = Math.max(Math.min(limit / 4, 1500), 80);
  const top = headings.find(({ length }) => length <= limit / 3) ?? cut(headings.at(-1)!, limit - noticeLimit);
  const fit = (noticeLength: number): { body: string; notice: string } => {
    const shown = allot(parts, limit - top.length - noticeLength);
    const shortened = parts.filter((part, index) => shown[index] !== part.text);
    return { body: render(top, parts, shown), notice: leftOut(shortened, noticeLimit) };
  };
  // The first try finds how much the notice needs, so that the second can give the rest back to the parts.
  const cautious = fit(noticeLimit);
  const { body, notice } = fit(cautious.notice.length);
  return body.length + notice.length <= limit ? body + notice : cautious.body + cautious.notice;
}

function allot(parts: Part[], room: number): string[] {
  const shown = parts.map(() => '');
  let left = room;
  const grow = (index: number, most: number, pool = left): void => {
    const { section, text } = parts[index]!;
    const had = shown[index]!.length;
    const overhead = had > 0 ? 0 : `\n\n## ${section}\n\n`.length;
    const longer = cut(text, Math.min(most, had + pool - overhead));
    if (longer.length <= had) return;
    shown[index] = longer;
    left -= longer.length - had + overhead;
  };
  for (const [index, { essential }] of parts.entries()) if (essential) grow(index, Infinity);
  if (parts.some(({ essential, text }, index) => essential && shown[index] !== text)) return shown;
  // Half of the rest goes on openings, so that one long spec cannot hide that there are blockers.
  const kept = left / 2;
  for (const index of parts.keys()) grow(index, OPENING, left - kept);
  for (const index of parts.keys()) grow(index, Infinity);
  return shown;
}

function cut(text: string, most: number): string {
  if (text.length <= most) return text;
  if (most < SHORTEST_CUT) return '';
  const start = (length: number): string => contained(head(text, length - CUT.length) + CUT);
  // Closing a code fence that the cut left open takes room too.
  const first = start(most);
  const fitted = first.length <= most ? first : start(Math.max(CUT.length, 2 * most - first.length - 1));
  return fitted.length <= most ? fitted : '';
}

function render(heading: string, parts: Part[], shown: string[]): string {
  let open: string | undefined;
  const pieces = parts.flatMap(({ section }, index) => {
    if (!shown[index]) return [];
    const isFirst = section !== open;
    open = section;
    return isFirst ? `## ${section}\n${shown[index]}` : shown[index];
  });
  return [heading, ...pieces].join('\n\n');
}

function leftOut(parts: Part[], most: number): string {
  const ways = new Map<string, Set<string>>();
  for (const { fetch, name, section } of parts) ways.set(fetch, (ways.get(fetch) ?? new Set()).add(name ?? section));
  const lines = [...ways].map(([fetch, names]) => `\n- ${[...names].join(', ')}: ${fetch}`);
  for (let named = Math.min(lines.length, 50); named > 0; named--) {
    const more = named < lines.length ? `\n- ${lines.length - named} more: raise max_tokens` : '';
    const notice = `\n\n## Left out${lines.slice(0, named).join('')}${more}`;
    if (notice.length <= most) return notice;
  }
  return '\n\n## Left out\nMost of it. Use get_slice, or raise max_tokens.';
}
