import { count, isEmpty, quote, Refusal, type RawInput } from '../../../core/index.js';
import type { ScenarioRunEntity } from './scenario-run.entity.js';
import type { Answers, ScenarioRun } from './scenarios.dto.js';

const MAX_ANSWER_LENGTH = 2000;

const NEXT = {
  collecting: 'Ask about the first outstanding key, and record the answer with advance_scenario before you ask more.',
  building:
    'Build the map as the protocol says and check it with review_map. Then call advance_scenario with complete true.',
  done: undefined,
};

export function outstandingOf({ checklist, collected }: ScenarioRunEntity): string[] {
  return checklist.filter((key) => !Object.hasOwn(collected, key));
}

export function stateOf(run: ScenarioRunEntity): ScenarioRun {
  const { slug, title, step, collected, finishedAt } = run;
  const outstanding = outstandingOf(run);
  const openStage = outstanding.length > 0 ? 'collecting' : 'building';
  const stage = finishedAt ? 'done' : openStage;
  return { slug, title, active: !finishedAt, stage, step, collected, outstanding, next: NEXT[stage] };
}

/** Returns the run one step on. A later answer replaces an earlier one, and a blank one counts as not given. */
export function withAnswers(run: ScenarioRunEntity, sent: RawInput): ScenarioRunEntity {
  const entries = Object.entries(sent).map(([key, value]) => [key, readAnswer(run, key, value)]);
  const answers: Answers = Object.fromEntries(entries.filter(([, answer]) => answer !== ''));
  return isEmpty(answers) ? run : { ...run, collected: { ...run.collected, ...answers }, step: run.step + 1 };
}

export function requireAllCollected(run: ScenarioRunEntity): void {
  const outstanding = outstandingOf(run);
  if (outstanding.length === 0) return;
  throw new Refusal(
    'refused',
    `\`complete\` must wait for the outstanding keys: ${outstanding.join(', ')}. Leave it out until they are in and the map is built.`,
  );
}

export function kickoffFor(
  run: ScenarioRunEntity,
  start: { asked: string; resumed: boolean; hasPrevious: boolean },
): string {
  const sentences = [
    start.resumed &&
      `${run.slug} is already under way on this map. Carry on, without asking again for what is collected.`,
    start.asked !== run.slug && `${start.asked} was not started, because a map has one run at a time.`,
    `Call get_doc with this boardId and section ${JSON.stringify([run.slug, ...run.uses])}, and follow the protocol.`,
    start.hasPrevious &&
      'previousRun has the answers from last time: ask only whether each still holds, and record it again.',
    'Record only what the person has told you, and wait for their reply to each question.',
  ];
  return sentences.filter(Boolean).join(' ');
}

function readAnswer({ checklist }: ScenarioRunEntity, key: string, value: unknown): string {
  if (!checklist.includes(key)) {
    throw new Refusal(
      'invalid',
      `\`collected\` has ${quote(key)}, which is not on the checklist: ${checklist.join(', ')}.`,
    );
  }
  const answer = typeof value === 'number' ? String(value) : (value ?? '');
  if (typeof answer === 'string' && answer.length <= MAX_ANSWER_LENGTH) return answer.trim();
  throw new Refusal(
    'invalid',
    `\`collected\` must have text of at most ${count(MAX_ANSWER_LENGTH, 'character')} for ${quote(key)}. Sum the answer up.`,
  );
}
