import { count, listed, shorten } from '../../../core/index.js';
import type { Instance } from '../../orchestration/index.js';
import type { SliceCheck, SliceQuestion, SliceSummary } from '../../slices/index.js';
import { bylineOf } from '../../../shared/byline.js';
import { brief, toTheMinute } from '../wording.js';
import { DIGEST_LENGTH, type AssistantWork, type DigestData, type ProofTally } from './digest.dto.js';

const LINE_LENGTH = 450;
const TITLE_LENGTH = 60;

const GRADES: Record<keyof ProofTally, string> = {
  checked: 'checked',
  ran: 'ran by an assistant',
  claimed: 'claimed in words',
  none: 'without current proof',
};

interface Section {
  heading: string;
  lines: string[];
  total: number;
  /** The call that lists the rest. */
  rest: string;
}

/** Lists take turns to add a line, so that however much happened, each keeps its heading, its total and its newest. */
export function digestMarkdown(digest: DigestData, checks: SliceCheck[], readerId: string): string {
  const sections = sectionsOf(digest, checks, readerId).filter(({ total }) => total > 0);
  const title = `# Digest since ${toTheMinute(digest.since)}`;
  if (sections.length === 0) return `${title}\n\nNothing needs you, nothing shipped, and no assistant was at work.`;
  const shown = sections.map(() => 0);
  const render = (): string => [title, ...sections.map((section, n) => written(section, shown[n]!))].join('\n\n');
  const most = Math.max(...sections.map(({ lines }) => lines.length));
  for (let round = 0; round < most; round++) {
    for (const [n, { lines }] of sections.entries()) {
      if (shown[n] !== round || round >= lines.length) continue;
      shown[n] = round + 1;
      if (render().length > DIGEST_LENGTH) shown[n] = round;
    }
  }
  return render();
}

function written({ heading, lines, total, rest }: Section, shown: number): string {
  const entries = lines.slice(0, shown).map((line) => `- ${shorten(line, LINE_LENGTH)}`);
  const more = total > shown ? [`- ${(total - shown).toLocaleString('en-US')} more: ${rest}`] : [];
  return [`## ${heading}`, ...entries, ...more].join('\n');
}

function sectionsOf(digest: DigestData, checks: SliceCheck[], readerId: string): Section[] {
  const proven = (card: SliceSummary): string => `${named(card)}: ${proofOf(card, checks)}`;
  const grades = (Object.keys(GRADES) as (keyof ProofTally)[]).filter((grade) => digest.shippedOn[grade] > 0);
  return [
    {
      heading: 'Questions waiting for an answer',
      lines: digest.questions.map((question) => asked(question, readerId)),
      total: digest.questionTotal,
      rest: 'list_questions',
    },
    {
      heading: 'Ready for review',
      lines: digest.toReview.map(proven),
      total: digest.toReviewTotal,
      rest: 'list_slices, stage ready_to_ship',
    },
    {
      heading: 'Held back by a failed check',
      lines: digest.failing.map((card) => `${named(card)}: ${failedChecksOf(card)}`),
      total: digest.failingTotal,
      rest: 'list_slices, stage executing',
    },
    {
      heading: 'Orchestrations that need you',
      lines: digest.stalled.map(stalledAt),
      total: digest.stalledTotal,
      rest: "each orchestration's status",
    },
    {
      heading: 'Answered',
      lines: digest.answers.map(answered),
      total: digest.answerTotal,
      rest: 'list_questions, status answered',
    },
    {
      heading: `Shipped: ${grades.map((grade) => `${digest.shippedOn[grade]} ${GRADES[grade]}`).join(', ')}`,
      lines: digest.shipped.map(proven),
      total: digest.shippedTotal,
      rest: 'list_slices, status shipped',
    },
    {
      heading: 'Assistants',
      lines: digest.assistants.map(workOf),
      total: digest.assistantTotal,
      rest: 'list_changes',
    },
  ];
}

function named({ ref, title }: { ref: string; title: string }): string {
  return `${ref} ${brief(title, TITLE_LENGTH)}`;
}

function asked({ id, ref, question, options, askedBy, to, toId }: SliceQuestion, readerId: string): string {
  const choices = options.length > 0 ? ` Options: ${options.map((option) => brief(option, 40)).join(', ')}` : '';
  return `Question ${id} on ${ref}, to ${toId === readerId ? 'you' : to}, from ${bylineOf(askedBy)}: ${brief(question, 200)}${choices}`;
}

function answered({ ref, question, answer, closedBy, relayed }: SliceQuestion): string {
  return `${ref} ${brief(question, 80)}: ${brief(answer!, 200)}, ${relayed ? 'relayed' : 'answered'} by ${bylineOf(closedBy!)}`;
}

function stalledAt({ orchestration, subject, status, state, reason }: Instance): string {
  const why = reason ? `: ${brief(reason, 120)}` : '';
  return `${orchestration}${subject ? ` on ${subject}` : ''} is ${status} at ${state}${why}`;
}

function proofOf({ id, proof, override }: SliceSummary, checks: SliceCheck[]): string {
  const passed = checks.filter(({ sliceId, status }) => sliceId === id && status === 'passed');
  const names = passed.length > 0 ? ` (${passed.map(({ name }) => brief(name, 30)).join(', ')} passed)` : '';
  return `${GRADES[proof]}${override ? `, past a check because ${brief(override.reason, 100)}` : ''}${names}`;
}

function failedChecksOf({ unmetChecks }: SliceSummary): string {
  return listed(unmetChecks.filter(({ state }) => state === 'failed').map(({ name }) => brief(name, 30)));
}

function workOf({ assistant, changes, cards, nodes, blocks, recent, holding }: AssistantWork): string {
  const touched = Object.entries({ card: cards, node: nodes, block: blocks })
    .filter(([, amount]) => amount > 0)
    .map(([noun, amount]) => count(amount, noun));
  const clauses = [
    changes > 0 && `${count(changes, 'change')}${touched.length > 0 ? ` to ${listed(touched)}` : ''}`,
    holding.length > 0 && `holds ${holding.map(({ ref }) => ref).join(', ')}`,
    recent.length > 0 && `lately ${recent.map(({ ref, stage }) => `${ref} (${stage})`).join(', ')}`,
  ];
  return `${bylineOf(assistant)}: ${clauses.filter(Boolean).join('; ')}`;
}
