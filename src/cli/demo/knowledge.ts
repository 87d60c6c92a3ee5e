// What the demo's project knows. Keys are `kind/id`, of the starter types.

export interface DemoNode {
  key: string;
  title: string;
  fields?: Record<string, string>;
  document?: object[];
}

export function sections(texts: Record<string, string>, type = 'markdown'): object[] {
  return Object.entries(texts).map(([title, text]) => ({ type: 'section', title, children: [{ type, text }] }));
}

const LOAN_STATES = `stateDiagram-v2
  [*] --> Reserved
  Reserved --> OnLoan: scanned at the desk
  Reserved --> [*]: not collected
  OnLoan --> Overdue: last day passes
  OnLoan --> [*]: returned
  Overdue --> [*]: returned`;

export const NODES: DemoNode[] = [
  { key: 'folder/system', title: 'The system' },
  { key: 'folder/practice', title: 'How we work' },
  {
    key: 'component/loans',
    title: 'Loans',
    fields: { owner: 'Borrowing', repository: 'https://git.example/tool-library' },
    document: [
      ...sections({ Responsibility: 'Knows who has each tool, and who will. Nothing else writes to `loans`.' }),
      ...sections({ Diagram: LOAN_STATES }, 'mermaid'),
    ],
  },
  {
    key: 'component/catalogue',
    title: 'Catalogue',
    fields: { owner: 'Catalogue' },
    document: sections({
      Responsibility: 'Lists the tools, each with its painted number and the jobs that it is for.',
    }),
  },
  {
    key: 'component/mailer',
    title: 'Mailer',
    fields: { owner: 'Members' },
    document: sections({ Responsibility: 'Sends sign-in links as they are asked for.' }),
  },
  {
    key: 'web-service/api',
    title: 'Library API',
    fields: { base_url: 'https://tools.example/api', protocol: 'REST' },
    document: sections({
      Routes: '| Route | Purpose |\n| --- | --- |\n| `GET /tools` | The catalogue |\n| `POST /loans` | Lend a tool |',
    }),
  },
  {
    key: 'use-case/borrow',
    title: 'Borrow a tool',
    fields: { actor: 'Member' },
    document: sections({
      Goal: 'Have the right tool on the day of the job.',
      Steps: '1. Find it in the catalogue.\n2. Reserve the days.\n3. Collect it at the desk.\n4. Bring it back.',
    }),
  },
  {
    key: 'guideline/dates',
    title: 'Loans run in whole days',
    document: sections({
      Rule: 'Store the first and last day as dates, never as times.',
      Why: 'A loan that ends at midnight UTC is overdue an hour late all summer.',
      Example: "```sql\ndaterange('2026-04-03', '2026-04-09', '[]')\n```",
    }),
  },
  ...[
    ['pilot', 'Pilot with twenty members', 'A month passes without the paper ledger.'],
    ['labels', 'Label every tool', 'Each tool on the shelves scans.'],
    ['opening', 'Open to all members', 'The ledger is put away.'],
  ].map(([id, title, doneWhen]) => ({
    key: `feature/${id}`,
    title: title!,
    document: sections({ 'Done when': doneWhen! }),
  })),
];

export const NODE_LINKS = [
  ['folder/system', 'contains', 'component/loans'],
  ['folder/system', 'contains', 'component/catalogue'],
  ['folder/system', 'contains', 'component/mailer'],
  ['folder/system', 'contains', 'web-service/api'],
  ['folder/practice', 'contains', 'guideline/dates'],
  ['folder/practice', 'contains', 'use-case/borrow'],
  ['feature/opening', 'contains', 'feature/pilot'],
  ['feature/opening', 'contains', 'feature/labels'],
  ['web-service/api', 'exposes', 'component/loans'],
  ['component/loans', 'depends-on', 'component/catalogue'],
  ['use-case/borrow', 'uses', 'web-service/api'],
] as const;

export const FEATURE_MOVES = [
  ['feature/labels', 'in-progress'],
  ['feature/labels', 'done'],
  ['feature/pilot', 'in-progress'],
  ['feature/opening', 'in-progress'],
] as const;

/** The claimed card's branch changes a section that main then changes too. */
export const CONFLICT = {
  card: 'reminders',
  branch: { name: 'Return reminders', gitBranch: 'return-reminders' },
  node: 'component/mailer',
  inBranch: { document: sections({ Responsibility: 'Sends sign-in links at once, and reminders at 08:00 each day.' }) },
  onMain: { document: sections({ Responsibility: 'Sends sign-in links from a queue, and retries for an hour.' }) },
};
