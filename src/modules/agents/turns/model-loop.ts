import { setTimeout as sleep } from 'node:timers/promises';
import { jsonSchema, streamText, tool, type ModelMessage, type ToolResultPart } from 'ai';
import { isEmpty, type RawInput } from '../../../core/index.js';
import type { Connection } from '../models/language-models.js';
import { describeFailure, waitBeforeRetry } from './provider-failure.js';
import { tokensOf } from './token-cost.js';
import type { ToolKit } from './tool-provider.js';

/** Ends a model that calls tools in a circle faster than the clock does. */
const MAX_STEPS = 100;
const ATTEMPTS = 3;

const CUT_OFF =
  'This call was cut off at your limit for one message, and was not run. Send less in each call: fewer blocks, or a long body in parts with appendContent.';
const NOT_AN_OBJECT = 'The arguments are not a JSON object. Send them again, whole.';

export interface Ending {
  outcome: 'finished' | 'stopped' | 'failed';
  /** It says why a turn did not finish. */
  cause?: string;
}

export interface ToolAnswer {
  text: string;
  isError: boolean;
}

/** This is all that the loop needs of the turn. */
export interface Supervisor {
  tools: ReturnType<ToolKit['list']>;
  /** Cuts off the step in progress. */
  signal: AbortSignal;
  recordStep(text: string, tokens: number): Promise<void>;
  callTool(name: string, input: RawInput): Promise<ToolAnswer>;
  /** Records a call that cannot be run. */
  refuseCall(name: string, reason: string): Promise<ToolAnswer>;
  /** Returns why the turn must end now, if it must. */
  reasonToStop(): Promise<string | undefined>;
}

export interface Assignment extends Connection {
  secret?: string;
  instructions: string;
  task: string;
}

type Step = Awaited<ReturnType<typeof streamText>['steps']>[number];

/**
 * Asks the model and runs its tool calls until it has none. The calls are run here rather than by the SDK, so that they
 * run in order, and only once their step has arrived whole.
 */
export async function runModelLoop(assignment: Assignment, turn: Supervisor): Promise<Ending> {
  const messages: ModelMessage[] = [{ role: 'user', content: assignment.task }];
  for (let taken = 0; taken < MAX_STEPS; taken++) {
    const step = await ask(assignment, messages, turn);
    if ('outcome' in step) return step;
    if (step.toolCalls.length === 0) return endingOf(step);
    const said = step.response.messages.filter(({ role }) => role === 'assistant');
    messages.push(...said, { role: 'tool', content: await answerCalls(step, turn) });
  }
  return { outcome: 'stopped', cause: `The turn reached its limit of ${MAX_STEPS} steps.` };
}

/** The SDK would retry only what fails before a stream begins. No tool has run by then, so asking again repeats nothing. */
async function ask(assignment: Assignment, messages: ModelMessage[], turn: Supervisor): Promise<Step | Ending> {
  for (let attempt = 1; ; attempt++) {
    const cause = await turn.reasonToStop();
    if (cause) return { outcome: 'stopped', cause };
    const result = await askOnce(assignment, messages, turn);
    if (turn.signal.aborted) return { outcome: 'stopped', cause: String(turn.signal.reason.message) };
    if (!('failure' in result)) return result;
    const answer = assignment.lastAnswer();
    const wait = attempt < ATTEMPTS ? waitBeforeRetry(result.failure, attempt, answer) : undefined;
    if (wait === undefined)
      return { outcome: 'failed', cause: describeFailure(result.failure, assignment.secret, answer) };
    // An abort only ends the wait, and the next round says why.
    await sleep(wait, undefined, { signal: turn.signal }).catch(() => undefined);
  }
}

async function askOnce(
  assignment: Assignment,
  messages: ModelMessage[],
  turn: Supervisor,
): Promise<Step | { failure: unknown }> {
  const { model, maxOutputTokens, instructions: system } = assignment;
  const offered = turn.tools.map(({ name, description, inputSchema }) => [
    name,
    tool({ description, inputSchema: jsonSchema(inputSchema as Parameters<typeof jsonSchema>[0]) }),
  ]);
  let failure: unknown;
  let streamed = '';
  const onError = ({ error }: { error: unknown }): void => void (failure ??= error);
  const { steps } = streamText({
    model,
    maxOutputTokens,
    system,
    messages,
    tools: Object.fromEntries(offered),
    maxRetries: 0,
    abortSignal: turn.signal,
    onError,
    onChunk({ chunk }) {
      if (chunk.type === 'text-delta' || chunk.type === 'reasoning-delta') streamed += chunk.text;
      if (chunk.type === 'tool-input-delta') streamed += chunk.delta;
    },
  });
  const [step] = await steps.then(undefined, (error: unknown) => (onError({ error }), []));
  const read = tokensOf(step?.usage.inputTokens, [system, turn.tools, messages]);
  // A stream that closes early is no error to the SDK; it only lacks a reason for finishing.
  if (step && !failure && step.rawFinishReason) {
    await turn.recordStep(step.text.trim(), read + tokensOf(step.usage.outputTokens, step.content));
    return step;
  }
  // Providers charge for a step that was begun, so stopping a turn must be no way around the quota.
  if (streamed || turn.signal.aborted) await turn.recordStep('', read + tokensOf(undefined, streamed));
  return { failure: failure ?? 'The stream ended early' };
}

function endingOf({ finishReason }: Step): Ending {
  if (finishReason === 'length') return { outcome: 'stopped', cause: 'The model reached its limit for one message.' };
  if (finishReason === 'content-filter') return { outcome: 'stopped', cause: 'The model declined to go on.' };
  return { outcome: 'finished' };
}

async function answerCalls({ toolCalls, finishReason }: Step, turn: Supervisor): Promise<ToolResultPart[]> {
  const answers: ToolResultPart[] = [];
  for (const [index, { toolCallId, toolName, input }] of toolCalls.entries()) {
    const isObject = typeof input === 'object' && input !== null && !Array.isArray(input);
    // The SDK reads arguments that never began as an empty object.
    const isCutOff = finishReason === 'length' && index === toolCalls.length - 1 && (!isObject || isEmpty(input));
    const { text, isError } = await (isObject && !isCutOff
      ? turn.callTool(toolName, input as RawInput)
      : turn.refuseCall(toolName, isCutOff ? CUT_OFF : NOT_AN_OBJECT));
    const output = { type: isError ? 'error-text' : 'text', value: text } as const;
    answers.push({ type: 'tool-result', toolCallId, toolName, output });
  }
  return answers;
}
