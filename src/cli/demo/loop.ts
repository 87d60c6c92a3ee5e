// What the demo's assistant does in the everyday loop, outside any orchestration.
import { sections, type DemoNode } from './knowledge.js';
import type { DemoCheck } from './project.js';

interface DemoClaim {
  card: string;
  writes?: DemoNode[];
  release: { evidence?: string; commit?: string; handover?: string };
  check?: DemoCheck;
}

/** One without an answer waits on Home. */
export const QUESTIONS = [
  {
    card: 'renew',
    question: 'May a loan that is already overdue be renewed?',
    options: ['Yes, from today', 'No, the tool comes back first'],
    answer: 'No, the tool comes back first',
  },
  {
    card: 'photos',
    question: 'Phones take photos of 5 MB and more. Should we shrink them on upload, or refuse large ones?',
    options: ['Shrink them', 'Refuse any over 2 MB'],
  },
];

/** CI contradicts the first one's evidence, and the second is handed over unfinished. */
export const CLAIMS: DemoClaim[] = [
  {
    card: 'renew',
    writes: [
      {
        key: 'use-case/renew',
        title: 'Renew a loan',
        fields: { actor: 'Member' },
        document: sections({ Goal: 'Keep a tool for longer.', Steps: '1. Open the loan.\n2. Press Renew, once.' }),
      },
    ],
    release: { evidence: 'The drill renewed once. A second try said "Already renewed".', commit: 'c93e5d2' },
    check: { status: 'failed', summary: '1 of 139 failed: a renewal overlaps the next reservation' },
  },
  {
    card: 'checkout',
    release: { handover: 'Scans are queued on the phone. Sending the queue when it is back online is not begun.' },
  },
];
