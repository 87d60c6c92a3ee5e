import { Injectable } from '@nestjs/common';
import {
  count,
  Executor,
  Extensions,
  reasonToRefuse,
  Refusal,
  type Actor,
  type Context,
  type Steps,
} from '../../../core/index.js';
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
import { closeTurn, countChanges, lostPlace, openTurn, type OpenTurn } from './turn-rows.js';
import type { DelegateInput, TurnResult } from './turns.dto.js';
import { ToolProvider } from './tool-provider.js';

interface Begun {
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
  ) {}

  async delegate(steps: Steps<TurnResult>, input: DelegateInput): Promise<TurnResult> {
    requireOnePlace(input);
    // With nothing to offer, this can only yield the reply that a repeated Idempotency-Key already has.
    const repeated = await steps.tryToFinish(async () => undefined);
    if (repeated) return repeated;

    const begun = await steps.write((context) => this.begin(context, input));
    const running = this.supervise(steps, begun);
    const conclude = (ending: Ending): Promise<TurnResult> =>
      this.record(begun, (context) => resultOf(context, begun, ending, running.lastWords));
    const ending = await this.work(begun, input.task, running).catch(async (error: unknown) => {
      await conclude({ outcome: 'failed', cause: 'The server failed.' });
      throw error;
    });
    const result = await conclude(ending);
    // A caller whose key has gone meanwhile still learns what was changed.
    if (result.outcome !== 'failed') await steps.tryToFinish(async () => result).catch(unlessRefused);
    return result;
  }

  private async begin(context: Context, input: DelegateInput): Promise<Begun> {
    const { actor } = context;
    const reason = reasonToRefuse(actor, READ_BRANCH, false);
    if (reason) throw new Refusal('forbidden', reason);
    const place = await this.places.take(context, input);
    const model = await this.models.forTurn(context, [place.seat?.id ?? actor.key.id, actor.key.id]);
    const skills = await this.skills.forWorker(context, place.boardId, place.branchId ? 'branch-worker' : 'map-worker');
    const turn = await openTurn(context, place, input.task);
    return { actor, place, turn, model, instructions: instructionsFor(place, skills) };
  }

  private supervise(steps: Steps<TurnResult>, begun: Begun): RunningTurn {
    const { actor, place, turn, model } = begun;
    return new RunningTurn({
      turn,
      place,
      steps,
      toolProvider: this.extensions.only(ToolProvider),
      tools: this.extensions.only(ToolProvider).toolsFor(confine(actor, place), turn.id).list(),
      isMetered: !model.isOwn,
      seconds: this.settings.turnSeconds,
      record: (work) => this.record(begun, work),
    });
  }

  private async work({ model: chosen, instructions }: Begun, task: string, running: RunningTurn): Promise<Ending> {
    try {
      // The AI SDK loads on first use.
      const { converse } = await import('./model-loop.js');
      const connection = await this.languageModels.connect(chosen);
      return await converse({ ...connection, secret: chosen.secret, instructions, task }, running);
    } finally {
      running.end();
    }
  }

  private record<T>({ actor }: Begun, work: (context: Context) => Promise<T>): Promise<T> {
    return this.executor.writeAs(actor, 'delegate', work);
  }
}

async function resultOf(
  context: Context,
  begun: Begun,
  { outcome, cause }: Ending,
  words: string,
): Promise<TurnResult> {
  const { turn, place } = begun;
  const changed = await countChanges(context, turn);
  const fate = (await lostPlace(context, turn)) ? ' before the deletion' : ', and kept';
  const tally = changed === 0 ? 'Nothing was changed.' : `${count(changed, 'change')} made${fate}.`;
  const ending = `${cause ?? 'Finished.'} ${tally}`;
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
