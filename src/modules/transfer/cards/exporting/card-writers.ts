// Each writes one page of cards, as a piece of a file that the pages make up together.
import { stringify } from 'csv-stringify/sync';
import { containedIn, headingOf, signatureOf, TEXT_FIELDS, WORD_FIELDS } from '../../../slices/index.js';
import type { OutgoingCard, PortableNote } from '../../../slices/index.js';
import { guard } from '../formula-guard.js';

export interface PagePlace {
  isFirst: boolean;
  isLast: boolean;
}

type Columns = Record<string, (card: OutgoingCard) => string | null>;

const columnsFor = (fields: typeof TEXT_FIELDS | typeof WORD_FIELDS): Columns =>
  Object.fromEntries(fields.map((name) => [headingOf(name), (card: OutgoingCard) => card[name]]));

const listCell = (items: object[]): string => (items.length > 0 ? JSON.stringify(items) : '');

const COLUMNS: Columns = {
  Ref: (card) => card.ref,
  Title: (card) => card.title,
  Status: (card) => card.status,
  Area: (card) => card.area,
  Assignee: (card) => card.assignee,
  Tags: ({ tags }) => (tags.some((tag) => /[,;[]/.test(tag)) ? JSON.stringify(tags) : tags.join(', ')),
  ...columnsFor(TEXT_FIELDS),
  'Evidence outdated': (card) => (card.evidenceOutdated ? 'yes' : ''),
  'Blocked by': (card) => card.blockedBy.join(', '),
  Notes: ({ notes }) => listCell(notes),
  Created: (card) => card.createdAt,
  Updated: (card) => card.updatedAt,
  Closed: (card) => card.closedAt,
  Verified: (card) => card.verifiedAt,
  'External key': (card) => card.externalKey,
  Origin: (card) => card.origin,
  // New columns go last, for programs that read by position.
  ...columnsFor(WORD_FIELDS),
  Proof: ({ proof }) => (proof === 'none' ? '' : proof),
  Override: ({ override }) =>
    override && `${override.authorEmail}, past ${override.checks.join(', ')}: ${override.reason}`,
  Checks: ({ checks }) => listCell(checks),
  Verifications: ({ verifications }) => listCell(verifications),
  Parent: (card) => card.parent,
  Questions: ({ questions }) => listCell(questions),
};
const FACTS = [
  'Status',
  'Proof',
  'Override',
  'Area',
  'Assignee',
  'Tags',
  ...WORD_FIELDS.map(headingOf),
  'Parent',
  'Blocked by',
  'Created',
  'Closed',
  'External key',
];
const SECTIONS = TEXT_FIELDS.map(headingOf);
const contained = containedIn({ sections: [...SECTIONS, 'Checks', 'Open questions', '\\w+-\\d+: .*'], facts: FACTS });

/** The byte-order mark is what makes Excel read it as UTF-8. */
export function asCsv(cards: OutgoingCard[], { isFirst }: PagePlace): string {
  const rows = cards.map((card) => Object.values(COLUMNS).map((cell) => guard(cell(card) ?? '')));
  const options = { bom: isFirst, quoted: true, record_delimiter: 'windows' };
  return stringify(isFirst ? [Object.keys(COLUMNS), ...rows] : rows, options);
}

export function asJson(cards: OutgoingCard[], { isFirst, isLast }: PagePlace): string {
  const lines = cards.map((card, index) => `${isFirst && index === 0 ? '' : ','}\n${JSON.stringify(card)}`);
  return `${isFirst ? '[' : ''}${lines.join('')}${isLast ? '\n]\n' : ''}`;
}

export function asMarkdown(cards: OutgoingCard[], { isFirst }: PagePlace): string {
  return cards.map((card, index) => `${isFirst && index === 0 ? '' : '\n'}${cardAsMarkdown(card)}\n`).join('');
}

function cardAsMarkdown(card: OutgoingCard): string {
  const filled = (names: string[]): [string, string][] =>
    names.map((name): [string, string] => [name, COLUMNS[name]!(card) ?? '']).filter(([, value]) => value !== '');
  return [
    `# ${card.ref}: ${card.title}`,
    filled(FACTS)
      .map(([name, value]) => `- ${name}: ${value}`)
      .join('\n'),
    ...filled(SECTIONS).map(([name, text]) => `## ${name}\n\n${contained(text)}`),
    ...(card.questions.length > 0 ? ['## Open questions', ...card.questions.map(questionAsMarkdown)] : []),
    ...(card.checks.length > 0 ? ['## Checks', card.checks.map(checkAsMarkdown).join('\n')] : []),
    ...(card.notes.length > 0 ? ['## Notes and decisions', ...card.notes.map(noteAsMarkdown)] : []),
  ].join('\n\n');
}

function questionAsMarkdown({ question, options }: OutgoingCard['questions'][number]): string {
  return [contained(question), ...options.map((option) => `- ${option}`)].join('\n');
}

function checkAsMarkdown({ name, status, commit, key, author }: OutgoingCard['checks'][number]): string {
  return `- ${name}: ${status}${commit ? ` at ${commit}` : ''} (${key}, for ${author})`;
}

function noteAsMarkdown(note: PortableNote): string {
  const { kind, body, at } = note;
  const author = signatureOf(note);
  const noun = kind === 'withdrawn' ? 'withdrawn decision' : kind;
  return `### ${at!.slice(0, 16).replace('T', ' ')}, ${noun}${author ? ` by ${author}` : ''}\n\n${contained(body)}`;
}
