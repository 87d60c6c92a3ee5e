import { jsonSchema, streamText, tool, type ModelMessage, type ToolResultPart } from 'ai';
import type { Connection } from '../models/language-models.js';
import { describeFailure } from './provider-failure.js';
import { tokensOf } from './token-cost.js';
import type { ToolKit } from './tool-provider.js';

/** Ends a model that calls tools in a circle faster than the clock does. */
const MAX_STEPS = 100;

export interface Ending {
  outcome: 'finished' | 'stopped' | 'failed';
  /** It says why a turn did not finish. */
  cause?: string;
}

/** This is all that the loop needs of the turn. */
export interface Supervisor {
  tools: ReturnType<ToolKit['list']>;
  /** Cuts off the step in progress. */
  signal: AbortSignal;
  recordStep(text: string, tokens: number): Promise<void>;
  callTool(name: string, input: unknown): Promise<{ text: string; isError: boolean }>;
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
    const cause = await turn.reasonToStop();
    if (cause) return { outcome: 'stopped', cause };
    const step = await ask(assignment, messages, turn);
    if ('outcome' in step) return step;
    const read = tokensOf(step.usage.inputTokens, [assignment.instructions, turn.tools, messages]);
    await turn.recordStep(step.text.trim(), read + tokensOf(step.usage.outputTokens, step.content));
    if (step.toolCalls.length === 0) return endingOf(step);
    const said = step.response.messages.filter(({ role }) => role === 'assistant');
    messages.push(...said, { role: 'tool', content: await answerCalls(step, turn) });
  }
  return { outcome: 'stopped', cause: `The turn reached its limit of ${MAX_STEPS} steps.` };
}

async function ask(assignment: Assignment, messages: ModelMessage[], turn: Supervisor): Promise<Step | Ending> {
  const { model, maxOutputTokens, instructions: system, secret } = assignment;
  const offered = turn.tools.map(({ name, description, inputSchema }) => [
    name,
    tool({ description, inputSchema: jsonSchema(inputSchema as Parameters<typeof jsonSchema>[0]) }),
  ]);
  let failure: unknown;
  const onError = ({ error }: { error: unknown }): void => void (failure ??= error);
  const tools = Object.fromEntries(offered);
  const { steps } = streamText({ model, maxOutputTokens, system, messages, tools, abortSignal: turn.signal, onError });
  const [step] = await steps.then(undefined, (error: unknown) => (onError({ error }), []));
  if (turn.signal.aborted) return { outcome: 'stopped', cause: String(turn.signal.reason.message) };
  // A stream that closes early is no error to the SDK; it only lacks a reason for finishing.
  if (step && !failure && step.rawFinishReason) return step;
  return {
    outcome: 'failed',
    cause: describeFailure(failure ?? 'The stream ended early', secret, assignment.lastAnswer()),
  };
}

function endingOf({ finishReason }: Step): Ending {
  if (finishReason === 'length') return { outcome: 'stopped', cause: 'The model reached its limit for one message.' };
  if (finishReason === 'content-filter') return { outcome: 'stopped', cause: 'The model declined to go on.' };
  return { outcome: 'finished' };
}

async function answerCalls({ toolCalls }: Step, turn: Supervisor): Promise<ToolResultPart[]> {
  const answers: ToolResultPart[] = [];
  for (const { toolCallId, toolName, input } of toolCalls) {
    const { text, isError } = await turn.callTool(toolName, input);
    const output = { type: isError ? 'error-text' : 'text', value: text } as const;
    answers.push({ type: 'tool-result', toolCallId, toolName, output });
  }
  return answers;
}
