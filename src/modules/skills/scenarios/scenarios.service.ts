import { Injectable } from '@nestjs/common';
import { NOW, quote, Refusal, type Context } from '../../../core/index.js';
import { BoardAccess, type OpenBoard } from '../../boards/index.js';
import { CATALOG_SCENARIOS, slugsOf, type Guide, type ScenarioPlan } from '../guides.js';
import { SkillEntity } from '../library/skill.entity.js';
import { emitToOwner, lockOwnSkills, ownerOf } from '../owner.js';
import { kickoffFor, requireAllCollected, stateOf, withAnswers } from './interview.js';
import { activeRun, latestRun, previousRun } from './runs.js';
import { ScenarioRunEntity } from './scenario-run.entity.js';
import type { AdvanceScenarioInput, Scenario, ScenarioList, ScenarioPlaceInput } from './scenarios.dto.js';
import type { ScenarioRun, StartScenarioInput } from './scenarios.dto.js';

/** `id` is null for a scenario of the catalog. */
type Startable = Guide & ScenarioPlan & { id: string | null; summary?: string };

@Injectable()
export class ScenariosService {
  constructor(private readonly access: BoardAccess) {}

  async list(context: Context): Promise<ScenarioList> {
    return { scenarios: (await this.startable(context)).map(toScenario) };
  }

  async get(context: Context, { boardId }: ScenarioPlaceInput): Promise<ScenarioRun> {
    const board = await this.access.read(context, { by: 'map', id: boardId, argument: 'boardId' });
    if (board.row.role !== 'owner') {
      throw new Refusal(
        'forbidden',
        `Scenario runs on ${quote(board.row.name)} are private to its owner. Read the map itself.`,
      );
    }
    const run = await latestRun(board);
    return run ? stateOf(run) : { active: false, collected: {}, outstanding: [] };
  }

  async start(context: Context, { boardId, slug }: StartScenarioInput): Promise<ScenarioRun> {
    const board = await this.lockBoard(context, boardId);
    const active = await activeRun(board);
    // Even a run that will only be resumed does not excuse a slug that names nothing.
    if (active && active.slug !== slug) await this.find(context, slug);
    const run = active ?? (await insertRun(board, await this.find(context, slug)));
    const resumed = active !== null;
    if (!resumed) emitToOwner(context, 'scenario.started', { boardId: board.id, slug: run.slug });
    const previous = await previousRun(board, run);
    const kickoff = kickoffFor(run, { asked: slug, resumed, hasPrevious: previous !== undefined });
    return { ...stateOf(run), resumed, kickoff, previousRun: previous };
  }

  async advance(
    context: Context,
    { boardId, collected, complete = false }: AdvanceScenarioInput,
  ): Promise<ScenarioRun> {
    const board = await this.lockBoard(context, boardId);
    const run = withAnswers(await requireActiveRun(board), collected);
    if (complete) requireAllCollected(run);
    emitToOwner(context, complete ? 'scenario.completed' : 'scenario.advanced', { boardId: board.id, slug: run.slug });
    const changes = { collected: run.collected, step: run.step, finishedAt: complete ? NOW : null };
    const [saved] = await context.db.table(ScenarioRunEntity).updateWhere({ id: run.id }, changes);
    return stateOf(saved!);
  }

  async abandon(context: Context, { boardId }: ScenarioPlaceInput): Promise<ScenarioRun> {
    const board = await this.lockBoard(context, boardId);
    const run = await requireActiveRun(board);
    await context.db.table(ScenarioRunEntity).delete({ id: run.id });
    emitToOwner(context, 'scenario.abandoned', { boardId: board.id, slug: run.slug });
    return { ...stateOf(run), active: false, next: undefined };
  }

  /** The owner's lock keeps the scenario from being deleted meanwhile. */
  private async lockBoard(context: Context, boardId: string): Promise<OpenBoard> {
    await lockOwnSkills(context);
    return this.access.write(context, { by: 'map', id: boardId, argument: 'boardId' }, 'owner');
  }

  private async find(context: Context, slug: string): Promise<Startable> {
    const scenarios = await this.startable(context);
    const scenario = scenarios.find((candidate) => candidate.slug === slug);
    if (scenario) return scenario;
    const known = slugsOf(scenarios).join(', ');
    throw new Refusal(
      'not_found',
      `\`slug\` ${quote(slug)} is not a scenario that you can start. Those are: ${known}.`,
    );
  }

  /** A person's own scenarios replace the catalog's of the same slug. A narrowed key gets only the catalog's. */
  private async startable(context: Context): Promise<Startable[]> {
    const where = { ...ownerOf(context), kind: 'scenario' as const };
    const own = context.actor.key.boardId
      ? []
      : await context.db.table(SkillEntity).find({ where, order: { slug: 'ASC' } });
    const shared = CATALOG_SCENARIOS.filter(({ slug }) => !slugsOf(own).includes(slug));
    return [
      ...own.map(({ id, slug, title, body, meta }) => ({ id, slug, title, body, ...(meta as ScenarioPlan) })),
      ...shared.map((scenario) => ({ ...scenario, id: null })),
    ];
  }
}

async function requireActiveRun(board: OpenBoard): Promise<ScenarioRunEntity> {
  const run = await activeRun(board);
  if (run) return run;
  throw new Refusal('refused', 'No scenario is running on the map in `boardId`. Start one first.');
}

function insertRun({ context, id: boardId }: OpenBoard, scenario: Startable): Promise<ScenarioRunEntity> {
  const { id: scenarioId, slug, title, body: protocol, collect: checklist, uses = [] } = scenario;
  return context.db.table(ScenarioRunEntity).insertOne({ boardId, scenarioId, slug, title, protocol, checklist, uses });
}

function toScenario({ id, slug, title, summary, collect, estimatedSteps, estimatedQuestions }: Startable): Scenario {
  const estimates = { estimatedSteps, estimatedQuestions: estimatedQuestions ?? collect.length };
  return { slug, title, summary, source: id ? 'own' : 'catalog', ...estimates };
}
