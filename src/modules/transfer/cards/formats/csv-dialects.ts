// What sets Jira's and Linear's CSV apart from any other.
import type { PortableNote } from '../../../slices/index.js';
import type { FileCard } from '../file-card.js';
import { squash, statusNamed } from '../reading/statuses.js';
import type { Part, Row } from './columns.js';
import { fromJiraMarkup } from './jira-markup.js';
import { PROOF_KEYS } from './own-json.js';

const JIRA_COMMENT = /^(\d[^;\n]{4,38}\d(?: ?[AP]M)?);([^;\n]{0,200});(.*)$/is;

export interface Dialect {
  /** Undefined where ids mean something only within their file. */
  keyPrefix?: string;
  source?: string;
  headers: Partial<Record<Part, string[]>>;
  silent: string[];
  refine?(card: FileCard, row: Row): Partial<FileCard>;
}

export const PLAIN: Dialect = { headers: {}, silent: [] };

export const EXPORTED: Dialect = {
  headers: { id: ['ref'], spec: ['spec'], parent: ['parent'] },
  silent: ['origin', 'questions', ...PROOF_KEYS],
};

export const JIRA: Dialect = {
  keyPrefix: 'jira:',
  source: 'Jira',
  headers: {
    title: ['summary'],
    spec: ['description'],
    area: ['projectname', 'project', 'projectkey'],
    closedAt: ['resolved'],
  },
  silent: ['lastviewed'],
  refine(card, row) {
    const [resolution, category] = [row.named('resolution'), row.named('statuscategory')];
    const isResolved = !['', 'unresolved'].includes(squash(resolution));
    const told = statusNamed(row.word('status')) ?? statusNamed(category) ?? (isResolved ? 'shipped' : card.status);
    return {
      status: told === 'shipped' && statusNamed(resolution) === 'dropped' ? 'dropped' : told,
      spec: card.spec && fromJiraMarkup(card.spec),
      doneWhen: card.doneWhen && fromJiraMarkup(card.doneWhen),
      notes: card.notes.map(({ body }) => jiraComment(body)),
      // Jira lists each link at both ends, and leaves out a column that would be empty.
      blockedBy: card.blockedBy ?? (card.blocks && []),
      remark: category || isResolved ? undefined : card.remark,
    };
  },
};

export const LINEAR: Dialect = {
  keyPrefix: 'linear:',
  source: 'Linear',
  headers: { area: ['project', 'team'] },
  silent: [],
  refine: (card, row) => ({
    area: card.area === null ? row.named('team') || null : card.area,
    // Linear also guards a quotation.
    spec: card.spec?.replace(/^'(?=>)/, ''),
    remark: undefined,
  }),
};

export function isJira(names: string[]): boolean {
  return (
    names.includes('summary') && (names.includes('issuekey') || (names.includes('key') && names.includes('issuetype')))
  );
}

export function isLinear(names: string[]): boolean {
  const telling = ['cyclenumber', 'cyclename', 'parentissue', 'canceled', 'triaged'];
  return ['id', 'team', 'title'].every((name) => names.includes(name)) && telling.some((name) => names.includes(name));
}

function jiraComment(cell: string): PortableNote {
  const [, at, author, body = cell] = JIRA_COMMENT.exec(cell) ?? [];
  return { kind: 'note', body: fromJiraMarkup(body), author, at };
}
