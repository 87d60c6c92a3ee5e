import { Injectable } from '@nestjs/common';
import { count, EventFeed, Executor, Extensions, reasonToRefuse, Refusal } from '../../../core/index.js';
import type { Actor, Context, Steps } from '../../../core/index.js';
import { Settings } from '../../../platform/index.js';
import { READ_BRANCH } from '../../boards/index.js';
import { SkillsInForce } from '../../skills/index.js';
import { LanguageModels } from '../models/language-models.js';
import { ModelsService, type ChosenModel } from '../models/models.service.js';
import { confine } from './confinement.js';
import { instructionsFor } from './instructions.js';
import type { Ending } from './model-loop.js';
import { Places, requireOnePlace, type Place } from './places.js';
import { RunningTurn } from './running-turn.js';
import { closeTurn, openTurn } from './turn-record.js';
import type { DelegateInput, TurnResult } from './turns.dto.js';
import { countChanges, lostPlace, type OpenTurn } from './turns.repository.js';
import { ToolProvider } from './tool-provider.js';

interface StartedTurn {
  actor: Actor;
  place: Place;
  turn: OpenTurn;
  model: ChosenModel;
  instructions: string;
}

@Injectable()
export class DelegationService {
  constructor(
    private readonly places: Places,
    private readonly models: ModelsService,
    private readonly languageModels: LanguageModels,
    private readonly skills: SkillsInForce,
    private readonly extensions: Extensions,
    private readonly executor: Executor,
    private readonly settings: Settings,
    private readonly feed: EventFeed,
  ) {}

  async delegate(steps: Steps<TurnResult>, input: DelegateInput): Promise<TurnResult> {
    requireOnePlace(input);
    // With nothing to offer, this can only yield the reply that a repeated Idempotency-Key already has.
    const repeated = await steps.tryToFinish(async () => undefined);
    if (repeated) return repeated;

    const started = await steps.write((context) => this.start(context, input));
    const running = this.supervise(steps, started);
    const end = (ending: Ending): Promise<TurnResult> =>
      this.record(started, (context) => endTurn(context, started, ending, running.lastMessage));
    const ending = await this.work(started, input.task, running).catch(async (error: unknown) => {
      await end({ outcome: 'failed', cause: 'The server failed.' });
      throw error;
    });
    const result = await end(ending);
    // A caller whose key has gone meanwhile still learns what was changed.
    if (result.outcome !== 'failed') await steps.tryToFinish(async () => result).catch(unlessRefused);
    return result;
  }

  private async start(context: Context, input: DelegateInput): Promise<StartedTurn> {
    const { actor } = context;
    const reason = reasonToRefuse(actor, READ_BRANCH, false);
    if (reason) throw new Refusal('forbidden', reason);
    const place = await this.places.lockFree(context, input);
    const model = await this.models.forTurn(context, [place.seat?.id ?? actor.key.id, actor.key.id]);
    const skills = await this.skills.forWorker(context, place.boardId, place.branchId ? 'branch-worker' : 'map-worker');
    const turn = await openTurn(context, place, input.task);
    return { actor, place, turn, model, instructions: instructionsFor(place, skills, input.task) };
  }

  private supervise(steps: Steps<TurnResult>, started: StartedTurn): RunningTurn {
    const { actor, place, turn, model } = started;
    return new RunningTurn({
      turn,
      place,
      steps,
      feed: this.feed,
      toolProvider: this.extensions.only(ToolProvider),
      tools: this.extensions.only(ToolProvider).toolsFor(confine(actor, place), turn.id).list(),
      isMetered: !model.isOwn,
      seconds: this.settings.turnSeconds,
      record: (work) => this.record(started, work),
    });
  }

  private async work(
    { model: chosen, instructions }: StartedTurn,
    task: string,
    running: RunningTurn,
  ): Promise<Ending> {
    try {
      // The AI SDK loads on first use.
      const { runModelLoop } = await import('./model-loop.js');
      const connection = await this.languageModels.connect(chosen);
      return await runModelLoop({ ...connection, secret: chosen.secret, instructions, task }, running);
    } finally {
      running.end();
    }
  }

  private record<T>({ actor }: StartedTurn, work: (context: Context) => Promise<T>): Promise<T> {
    return this.executor.writeAs(actor, 'delegate', work);
  }
}

async function endTurn(
  context: Context,
  started: StartedTurn,
  { outcome, cause }: Ending,
  words: string,
): Promise<TurnResult> {
  const { turn, place } = started;
  const changed = await countChanges(context.db, turn);
  const qualifier = (await lostPlace(context.db, turn)) ? ' before the deletion' : ', and kept';
  const summary = changed === 0 ? 'Nothing was changed.' : `${count(changed, 'change')} made${qualifier}.`;
  const ending = `${cause ?? 'Finished.'} ${summary}`;
  await closeTurn(context, turn, outcome, ending);
  return {
    reply: cause ? `${words}\n\n${ending}`.trim() : words || ending,
    changed,
    agent: place.agent,
    branch: place.branchId,
    board: place.boardId,
    truncated: outcome !== 'finished',
    outcome,
    run: turn.id,
  };
}

function unlessRefused(error: unknown): void {
  if (!(error instanceof Refusal)) throw error;
}
