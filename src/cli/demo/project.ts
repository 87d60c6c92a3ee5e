// The demo's cards and what happens to them. A card is named by the ref of the block that it was made of.
import { sections, type DemoNode } from './knowledge.js';

export const PROJECT = { name: 'Tool library', cardKey: 'TOOL', assistant: 'Demo assistant', integration: 'Demo CI' };

export const AREAS = [
  { name: 'Borrowing', description: 'Reservations and loans', blocks: ['reserve', 'checkout', 'renew', 'waitlist'] },
  { name: 'Catalogue', description: 'The tools themselves', blocks: ['search', 'import', 'photos', 'kits', 'repairs'] },
  { name: 'Members', description: 'Accounts and mail', blocks: ['sign-in', 'reminders', 'fees'] },
];

export const INBOX = [{ title: 'Print a shelf list for the yearly stocktake', tags: ['desk'] }];

interface DemoCard {
  constraints?: string;
  doneWhen?: string;
  tags?: string[];
  assignee?: 'me';
  status?: 'dropped';
  decision?: string;
  note?: string;
}

export const CARDS: Record<string, DemoCard> = {
  reserve: {
    constraints: 'The database refuses an overlap; a check in the application is not enough.',
    doneWhen: 'Of two members who reserve the same days at once, one gets the tool and the other is told why not.',
    tags: ['pilot'],
    decision: 'Seven days at most: nine in ten loans in the ledger were shorter.',
  },
  checkout: {
    constraints: 'It must work while the shed has no connection.',
    doneWhen: 'A tool scanned in flight mode shows as on loan once the phone is back online.',
    tags: ['pilot', 'desk'],
  },
  renew: {
    constraints: "A renewal never shortens someone else's reservation.",
    doneWhen: 'A free tool renews once. A second try, or a reserved tool, is refused with the reason.',
    tags: ['pilot'],
  },
  waitlist: { doneWhen: 'An early return emails the first in line, and after 24 hours the second.' },
  search: { doneWhen: '"hang a shelf" lists the drill among the first three results.', tags: ['pilot'] },
  import: {
    constraints: 'Never renumber a tool.',
    doneWhen: 'Every row of the ledger is a tool, or is listed with the reason that it is not.',
  },
  photos: { assignee: 'me' },
  'sign-in': {
    constraints: 'The reply is the same whether or not the address is a member.',
    doneWhen: 'A link signs a member in once, and not after 15 minutes.',
    tags: ['pilot'],
  },
  reminders: {
    constraints: 'At most one email a day for each member.',
    doneWhen: 'A member with two loans that end tomorrow gets one email that names both.',
    decision: 'Email only. Text messages would cost more than the lost tools do.',
    note: 'The daily job runs. Grouping loans by member is next.',
  },
  fees: { status: 'dropped', decision: 'No fees: people who owe money stay away, and keep the tool.' },
};

/** An end is a card, or a node's `kind/id`. */
export const CARD_LINKS = [
  ['reserve', 'blocks', 'checkout'],
  ['reserve', 'blocks', 'renew'],
  ['reminders', 'blocks', 'waitlist'],
  ['reserve', 'context', 'component/loans'],
  ['renew', 'context', 'component/loans'],
  ['renew', 'context', 'guideline/dates'],
  ['checkout', 'context', 'use-case/borrow'],
  ['search', 'context', 'component/catalogue'],
  ['reminders', 'context', 'component/mailer'],
  ['fees', 'replaced-by', 'reminders'],
] as const;

export interface DemoCheck {
  status: 'passed' | 'failed';
  summary: string;
}

export interface DemoRun {
  card: string;
  stages: Record<string, string>;
  writes?: DemoNode[];
  evidence?: string;
  /** Without one, the run is still going. */
  ending?: { outcome: 'ok' | 'failed'; message: string; commit?: string };
  /** What CI says of the run's commit. */
  check?: DemoCheck;
  ships?: boolean;
}

/** These leave their instances done, waiting, stuck and running. */
export const RUNS: DemoRun[] = [
  {
    card: 'reserve',
    stages: { code: 'Added the constraint and the form.', try: 'Raced two browsers.' },
    writes: [
      {
        key: 'decision/no-overlaps',
        title: 'The database refuses overlapping reservations',
        fields: { date: '2026-02-10' },
        document: sections({
          Context: 'Two members can press Reserve in the same second.',
          Decision: 'An exclusion constraint covers the tool and its range of days.',
          Consequences: 'No code path can double-book. The form must explain the refusal.',
        }),
      },
    ],
    evidence:
      'Two browsers reserved the tile cutter for 3 to 5 April together. One got it; the other saw "Just taken".',
    ending: { outcome: 'ok', message: 'Reservations cannot overlap.', commit: '4f2a9c1' },
    check: { status: 'passed', summary: '112 passed' },
    ships: true,
  },
  {
    card: 'sign-in',
    stages: { code: 'Links are stored hashed.', try: 'Used one twice, and let one expire.' },
    writes: [
      {
        key: 'use-case/sign-in',
        title: 'Sign in',
        fields: { actor: 'Member' },
        document: sections({ Goal: 'Get in without a password.', Steps: '1. Enter an address.\n2. Open the link.' }),
      },
    ],
    evidence: 'A link worked once. A second use, and one after 16 minutes, both showed "Ask for a new link".',
    ending: { outcome: 'ok', message: 'Members can sign in.', commit: 'b81d07e' },
    check: { status: 'passed', summary: '131 passed' },
  },
  {
    card: 'import',
    stages: { code: 'Read the spreadsheet.' },
    ending: {
      outcome: 'failed',
      message: 'Fourteen numbers are each painted on two tools. Which one keeps its number?',
    },
  },
  { card: 'search', stages: { code: 'Indexing names and jobs.' } },
];

/** Its instance is ready, but is passed over while the card is blocked. */
export const QUEUED = 'waitlist';

export const CHAT = {
  title: 'Can a tool be double-booked?',
  node: 'manual/decision/no-overlaps',
  question: 'What stops two members from reserving the same tool for the same days?',
  answer: 'The database does: an **exclusion constraint** refuses the second. TOOL-1 shipped on a test of that race.',
};
