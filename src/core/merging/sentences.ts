/** The smallest thing that merges: a sentence, a line that is not prose, or a whole code block or diagram. */
export interface Sentence {
  text: string;
  /** The white space between it and the sentence before. The first sentence has none. */
  gap?: string;
}

const FENCE = /^(?:[\s>]*(?:[-*+] |\d+[.)] )?)(`{3,}(?=[^`]*$)|~{3,})/;
const NOT_PROSE = /^(?:\s*\||#{1,6} |(?: {4}|\t)(?!\s*(?:[-*+]|\d+[.)]) ))/;
/** Code spans, links, list numbers and abbreviations come first, so that a full stop inside one is passed over. */
const STOP =
  /`[^`\n]{1,300}`|\[[^[\]\n]{1,300}\]\(|^\s*\d+\.|\b(?:e\.g|i\.e|vs|cf|Mrs?|Ms|Dr)\.|([.!?…]["'”’)\]*_]{0,4}(?=\s)|[。！？][」』）]?)/g;
/** A line of at least this length may have been wrapped in the middle of a sentence. */
const WRAP_WIDTH = 60;

/** Splits markdown whose lines end in LF. The white space at its two ends is left out. */
export function splitSentences(markdown: string): Sentence[] {
  const sentences: Sentence[] = [];
  let gap = '';
  for (const { text, isProse } of passagesOf(markdown)) {
    for (const piece of isProse ? cutAtStops(text) : [text]) {
      const [fromStart, trimmed] = [piece.trimStart(), piece.trim()];
      gap += piece.slice(0, piece.length - fromStart.length);
      if (!trimmed) continue;
      sentences.push({ text: trimmed, gap: sentences.length > 0 ? gap : undefined });
      gap = fromStart.slice(trimmed.length);
    }
    gap += '\n';
  }
  return sentences;
}

/** Yields the lines, with those of one code block, or of one wrapped sentence, joined. */
function* passagesOf(markdown: string): Generator<{ text: string; isProse: boolean }> {
  const lines = markdown.split('\n');
  for (let first = 0, last = 0; first < lines.length; first = ++last) {
    const closes = closerOf(lines[first]!);
    const isProse = !closes && !NOT_PROSE.test(lines[first]!);
    if (closes) while (last + 1 < lines.length && !closes(lines[++last]!));
    else if (isProse) while (lines[last]!.length >= WRAP_WIDTH && /^\s*\p{Ll}/u.test(lines[last + 1] ?? '')) last++;
    yield { text: lines.slice(first, last + 1).join('\n'), isProse };
  }
}

/** For a line that opens a code block or a diagram, returns the test for the line that closes it. */
function closerOf(line: string): ((line: string) => boolean) | undefined {
  if (line.startsWith('@start')) return (other) => other.startsWith('@end');
  const fence = FENCE.exec(line)?.[1];
  if (!fence) return undefined;
  return (other) => {
    const bare = other.replace(/^[\s>]*/, '').trimEnd();
    return bare.startsWith(fence) && bare === fence[0]!.repeat(bare.length);
  };
}

function cutAtStops(prose: string): string[] {
  const ends = [...prose.matchAll(STOP)].filter((match) => match[1]).map((match) => match.index + match[0].length);
  return [0, ...ends].map((start, index) => prose.slice(start, ends[index]));
}
