const UNDERLINE = /^ {0,3}(?=(?:=+|-+)\s*$)/;
const OUR_NOTICE = /^(?=\[Truncated at )/;
const AFTER_LINE_BREAK = /(?<=[\n\u2028\u2029]|\r(?!\n))/;

/** The headings and the `Name:` lines of a document that holds users' markdown. */
export interface Structure {
  sections: readonly string[];
  facts: readonly string[];
}

/**
 * Keeps a user's markdown from posing as the document's own structure. A line that would read as one of its facts or
 * headings gets a backslash, and a code fence left open is closed. All else, and all fenced code, stays as written.
 */
export function containedIn({ sections, facts }: Structure): (markdown: string) => string {
  const sectionName = `[*_]*(?:${sections.join('|')})[\\s*_:#]*$`;
  const heading = new RegExp(`^ {0,3}(?=#{1,2}\\s+${sectionName}|###\\s+\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d)`, 'i');
  const bareSectionName = new RegExp(`^ {0,3}${sectionName}`, 'i');
  const fact = new RegExp(`^ {0,3}(?:${facts.join('|')})(?=:)`);

  function disarmed(line: string, previous = ''): string {
    const lookalikes = [heading, fact, OUR_NOTICE, ...(bareSectionName.test(previous) ? [UNDERLINE] : [])];
    return lookalikes.reduce((text, lookalike) => text.replace(lookalike, '$&\\'), line);
  }

  return (markdown) => {
    let fence: string | undefined;
    const lines = markdown.split(AFTER_LINE_BREAK).map((line, index, all) => {
      const wasFenced = fence !== undefined;
      fence = fenceAfter(line, fence);
      return wasFenced ? line : disarmed(line, all[index - 1]);
    });
    return lines.join('') + (fence ? `\n${fence}` : '');
  };
}

/** The opening of the code fence that is still open after this line, if any. */
function fenceAfter(line: string, open: string | undefined): string | undefined {
  const [, opening, marks = '', rest = ''] = /^( {0,3}(`{3,}|~{3,}))(.*)/.exec(line) ?? [];
  if (open) return marks.startsWith(open.trim()) && rest.trim() === '' ? undefined : open;
  return marks.startsWith('`') && rest.includes('`') ? undefined : opening;
}
