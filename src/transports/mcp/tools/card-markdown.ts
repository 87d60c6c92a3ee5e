import type { Slice, SliceActivity } from '../../../modules/slices/index.js';

const FACTS = ['Ref', 'Id', 'Status', 'Stage', 'Version', 'Area', 'Assignee', 'Tags', 'External key'] as const;
const SECTIONS = ['Constraints', 'Done when', 'Evidence', 'Decisions', 'Activity'] as const;

/** A card as one document. Without `activity`, that section is left out. */
export function cardMarkdown(slice: Slice, decisions: SliceActivity[], activity: SliceActivity[] = []): string {
  const sections: Record<(typeof SECTIONS)[number], string> = {
    Constraints: contained(slice.constraints),
    'Done when': contained(slice.doneWhen),
    Evidence: evidenceOf(slice),
    Decisions: decisions.map((entry) => `${headingOf(entry)}\n${contained(entry.body)}`).join('\n\n'),
    Activity: activity.map(activityEntry).join('\n\n'),
  };
  const filled = SECTIONS.filter((name) => sections[name]).map((name) => `## ${name}\n${sections[name]}`);
  return [`# ${oneLine(slice.title)}`, factsOf(slice), contained(slice.spec), ...filled].filter(Boolean).join('\n\n');
}

function factsOf(slice: Slice): string {
  const facts: Record<(typeof FACTS)[number], string | number | null> = {
    Ref: slice.ref,
    Id: slice.id,
    Status: slice.status,
    Stage: slice.stage,
    Version: slice.version,
    Area: slice.areaName && `${slice.areaName} (id ${slice.areaId})`,
    Assignee: slice.assignee,
    Tags: slice.tags.join(', '),
    'External key': slice.externalKey,
  };
  return FACTS.filter((name) => facts[name])
    .map((name) => oneLine(`${name}: ${facts[name]}`))
    .join('\n');
}

function evidenceOf({ evidence, verifiedAt, evidenceOutdated }: Slice): string {
  if (!verifiedAt) return contained(evidence);
  const warning = evidenceOutdated ? ' Outdated: done_when has changed since, so verify again.' : '';
  return `Recorded ${toTheMinute(verifiedAt)}.${warning}\n\n${contained(evidence)}`;
}

function activityEntry(entry: SliceActivity): string {
  if (entry.kind === 'note') return `${headingOf(entry)}, note\n${contained(entry.body)}`;
  return `${headingOf(entry)}\n${entry.kind === 'decision' ? 'Added a decision.' : oneLine(entry.body)}`;
}

function headingOf({ at, authorEmail, byAssistant }: SliceActivity): string {
  return `### ${toTheMinute(at)} ${authorEmail}${byAssistant ? ' via assistant' : ''}`;
}

function toTheMinute(time: string): string {
  return `${time.slice(0, 10)} ${time.slice(11, 16)} UTC`;
}

function oneLine(text: string): string {
  return text.replaceAll(/[\n\v\f\r\u0085\u2028\u2029]+/g, ' ');
}

const SECTION_NAME = `[*_]*(?:${SECTIONS.join('|')})[\\s*_:#]*$`;
const OUR_HEADING = new RegExp(`^ {0,3}(?=#{1,2}\\s+${SECTION_NAME}|###\\s+\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d)`, 'i');
const BARE_SECTION_NAME = new RegExp(`^ {0,3}${SECTION_NAME}`, 'i');
const UNDERLINE = /^ {0,3}(?=(?:=+|-+)\s*$)/;
const OUR_FACT = new RegExp(`^ {0,3}(?:${FACTS.join('|')})(?=:)`);
const OUR_NOTICE = /^(?=\[Truncated at )/;
const AFTER_LINE_BREAK = /(?<=[\n\u2028\u2029]|\r(?!\n))/;

/**
 * Keeps a user's markdown from posing as the card's own structure. A line that would read as one of the card's facts
 * or headings gets a backslash, and a code fence left open is closed. All else, and all fenced code, stays as written.
 */
export function contained(markdown: string): string {
  let fence: string | undefined;
  const lines = markdown.split(AFTER_LINE_BREAK).map((line, index, all) => {
    const wasFenced = fence !== undefined;
    fence = fenceAfter(line, fence);
    return wasFenced ? line : disarmed(line, all[index - 1]);
  });
  return lines.join('') + (fence ? `\n${fence}` : '');
}

function disarmed(line: string, previous = ''): string {
  const lookalikes = [OUR_HEADING, OUR_FACT, OUR_NOTICE, ...(BARE_SECTION_NAME.test(previous) ? [UNDERLINE] : [])];
  return lookalikes.reduce((text, lookalike) => text.replace(lookalike, '$&\\'), line);
}

/** The opening of the code fence that is still open after this line, if any. */
function fenceAfter(line: string, open: string | undefined): string | undefined {
  const [, opening, marks = '', rest = ''] = /^( {0,3}(`{3,}|~{3,}))(.*)/.exec(line) ?? [];
  if (open) return marks.startsWith(open.trim()) && rest.trim() === '' ? undefined : open;
  return marks.startsWith('`') && rest.includes('`') ? undefined : opening;
}
