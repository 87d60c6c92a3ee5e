import { count, Refusal, type Context, type EventFeed, type RawInput, type Steps } from '../../../core/index.js';
import { reasonNotToSpend } from '../models/allowance.js';
import { addUsage, readAllowance } from '../models/models.repository.js';
import { confine } from './confinement.js';
import type { Supervisor, ToolAnswer } from './model-loop.js';
import type { Place } from './places.js';
import { addMessage } from './turn-record.js';
import type { TurnMessage, TurnResult } from './turns.dto.js';
import { isStopping, LEASE_SECONDS, lostPlace, renewLease, type OpenTurn } from './turns.repository.js';
import type { ToolKit, ToolProvider } from './tool-provider.js';

/** The step in progress may go on at most this long past the time limit. */
const GRACE_SECONDS = 60;
const PROGRESS_LENGTH = 200;
const STOPPED = "The map's owner stopped the turn.";

export interface TurnSetting {
  turn: OpenTurn;
  place: Place;
  tools: Supervisor['tools'];
  isMetered: boolean;
  seconds: number;
  toolProvider: ToolProvider;
  feed: EventFeed;
  /** Acts with the caller's rights as they are now. */
  steps: Steps<TurnResult>;
  /** Keeps the turn's own record, even after those rights have gone. */
  record<T>(work: (context: Context) => Promise<T>): Promise<T>;
}

/** Enforces one turn's limits, keeps its record and calls its tools. */
export class RunningTurn implements Supervisor {
  readonly tools: Supervisor['tools'];
  lastMessage = '';
  private readonly cutOff = new AbortController();
  private readonly timers: NodeJS.Timeout[];
  private readonly deadline: number;
  private readonly stopListening: () => void;

  constructor(private readonly setting: TurnSetting) {
    const { tools, seconds, steps, feed, turn } = setting;
    this.tools = tools;
    this.deadline = Date.now() + seconds * 1000;
    this.timers = [
      setTimeout(() => this.abort(this.outOfTime), (seconds + Math.min(seconds, GRACE_SECONDS)) * 1000),
      // A heartbeat that fails is made up for by the next.
      setInterval(() => this.heartbeat().catch(() => undefined), (LEASE_SECONDS * 1000) / 3),
    ];
    const onStop = (): void => this.abort('The server is stopping.');
    if (steps.signal.aborted) onStop();
    steps.signal.addEventListener('abort', onStop);
    // Whichever instance took the request, this cuts off the step in progress.
    this.stopListening = feed.listen(({ type, data }) => {
      if (type === 'turn.stopping' && data.turnId === turn.id) this.abort(STOPPED);
    });
  }

  get signal(): AbortSignal {
    return this.cutOff.signal;
  }

  end(): void {
    this.timers.forEach(clearTimeout);
    this.stopListening();
  }

  async recordStep(text: string, tokens: number): Promise<void> {
    await this.heartbeat(tokens);
    if (!text) return;
    this.lastMessage = text;
    await this.note({ kind: 'said', text });
  }

  async callTool(name: string, input: RawInput): Promise<ToolAnswer> {
    return this.noteCall(name, await this.runTool(name, input));
  }

  refuseCall(name: string, reason: string): Promise<ToolAnswer> {
    return this.noteCall(name, { text: reason, isError: true });
  }

  private async noteCall(name: string, answer: ToolAnswer): Promise<ToolAnswer> {
    const tool = name.slice(0, PROGRESS_LENGTH);
    await this.note({ kind: 'did', text: answer.isError ? `${tool} was refused: ${answer.text}` : tool });
    return answer;
  }

  async reasonToStop(): Promise<string | undefined> {
    if (this.signal.aborted) return this.signal.reason.message;
    if (Date.now() >= this.deadline) return this.outOfTime;
    return this.setting.isMetered ? reasonNotToSpend(await this.setting.record(readAllowance)) : undefined;
  }

  private get outOfTime(): string {
    const { seconds } = this.setting;
    return `The turn reached its time limit of ${seconds % 60 ? count(seconds, 'second') : count(seconds / 60, 'minute')}.`;
  }

  /** Renews the lease, records the tokens spent, and ends a turn that was stopped or whose place was deleted. */
  private heartbeat(tokens = 0): Promise<void> {
    const { turn, isMetered, record } = this.setting;
    return record(async (context) => {
      if (isMetered && tokens > 0) await addUsage(context, tokens);
      await renewLease(context.db, turn, tokens);
      const lost = await lostPlace(context.db, turn);
      if (lost) this.abort(`The ${lost} was deleted.`);
      if (await isStopping(context.db, turn)) this.abort(STOPPED);
    });
  }

  private async runTool(name: string, input: RawInput): Promise<ToolAnswer> {
    const kit = await this.kit();
    if (!kit) return { text: this.signal.reason.message, isError: true };
    const { content, isError = false } = await kit.call(name, input);
    return { text: content[0]?.text ?? '', isError };
  }

  /** The tools are made anew for each call, so that a revoked key, a lost role or a stop ends the turn. */
  private async kit(): Promise<ToolKit | undefined> {
    const { steps, toolProvider, place, turn } = this.setting;
    try {
      const actor = await steps.write(async (context) => {
        if (await isStopping(context.db, turn)) this.abort(STOPPED);
        return context.actor;
      });
      return this.signal.aborted ? undefined : toolProvider.toolsFor(confine(actor, place), turn.id);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.abort(error.message);
      return undefined;
    }
  }

  private async note(message: TurnMessage): Promise<void> {
    await this.setting.record((context) => addMessage(context, this.setting.turn, message));
    this.setting.steps.report(message.text.slice(0, PROGRESS_LENGTH));
  }

  private abort(cause: string): void {
    this.cutOff.abort(new DOMException(cause, 'AbortError'));
  }
}
