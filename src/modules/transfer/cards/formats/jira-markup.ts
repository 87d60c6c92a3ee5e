const VERBATIM = /\{(code|noformat)(?::([^}\n]{0,200}))?\}/g;

/** Jira's wiki markup as markdown, where the two would read differently. The rest stays as written. */
export function fromJiraMarkup(text: string): string {
  let [result, position] = ['', 0];
  for (const { 0: tag, 1: name, 2: options = '', index } of text.matchAll(VERBATIM)) {
    if (index < position) continue;
    const end = text.indexOf(`{${name}}`, index + tag.length);
    if (end < 0) break;
    const code = text.slice(index + tag.length, end).replaceAll(/^\n|\n$/g, '');
    const [fence, language] = [code.includes('```') ? '~~~~' : '```', /^\w+$/.test(options) ? options : ''];
    const before = prose(text.slice(position, index));
    position = end + name!.length + 2;
    const [above, below] = [index > 0 && text[index - 1] !== '\n', position < text.length && text[position] !== '\n'];
    result += `${before}${above ? '\n' : ''}${fence}${language}\n${code}\n${fence}${below ? '\n' : ''}`;
  }
  return result + prose(text.slice(position));
}

function prose(text: string): string {
  return text
    .replaceAll(
      /^ ?([*#]{1,6}) /gm,
      (_, marks: string) => `${'   '.repeat(marks.length - 1)}${marks.endsWith('#') ? '1.' : '*'} `,
    )
    .replaceAll(/^h([1-6])\. /gm, (_, level: string) => `${'#'.repeat(Number(level))} `)
    .replaceAll(/^bq\. /gm, '> ')
    .replaceAll(/\{\{([^{}\n]{1,500})\}\}/g, '`$1`')
    .replaceAll(/\[([^[\]|\n]{1,500})\|(https?:[^[\]|\s]{1,2000})(?:\|smart-\w+)?\]/g, '[$1]($2)');
}
