import { Injectable } from '@nestjs/common';
import { quote, Refusal, type Context } from '../../../core/index.js';
import { BoardAccess, type OpenBoard } from '../../boards/index.js';
import { CATALOG_SCENARIOS, slugsOf, type Guide, type ScenarioPlan } from '../guides.js';
import { lockOwnSkills, OWNED, ownerOf, tellOwner } from '../owner.js';
import { kickoffFor, requireAllCollected, stateOf, withAnswers } from './interview.js';
import { activeRun, deleteRun, insertRun, latestRun, previousRun, saveRun } from './run-rows.js';
import type { RunRow, Startable } from './run-rows.js';
import type { AdvanceScenarioInput, Scenario, ScenarioList, ScenarioPlaceInput } from './scenarios.dto.js';
import type { ScenarioRun, StartScenarioInput } from './scenarios.dto.js';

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
    const board = await this.open(context, boardId);
    const active = await activeRun(board);
    // Even a run that will only be resumed does not excuse a slug that names nothing.
    if (active && active.slug !== slug) await this.find(context, slug);
    const run = active ?? (await insertRun(board, await this.find(context, slug)));
    const resumed = active !== undefined;
    if (!resumed) announce(board, 'scenario.started', run);
    const previous = await previousRun(board, run);
    const kickoff = kickoffFor(run, { asked: slug, resumed, hasPrevious: previous !== undefined });
    return { ...stateOf(run), resumed, kickoff, previousRun: previous };
  }

  async advance(
    context: Context,
    { boardId, collected, complete = false }: AdvanceScenarioInput,
  ): Promise<ScenarioRun> {
    const board = await this.open(context, boardId);
    const run = withAnswers(await requireActiveRun(board), collected);
    if (complete) requireAllCollected(run);
    announce(board, complete ? 'scenario.completed' : 'scenario.advanced', run);
    return stateOf(await saveRun(board, run, { finish: complete }));
  }

  async abandon(context: Context, { boardId }: ScenarioPlaceInput): Promise<ScenarioRun> {
    const board = await this.open(context, boardId);
    const run = await requireActiveRun(board);
    await deleteRun(board, run);
    announce(board, 'scenario.abandoned', run);
    return { ...stateOf(run), active: false, next: undefined };
  }

  /** The owner's lock keeps the scenario from being deleted meanwhile. */
  private async open(context: Context, boardId: string): Promise<OpenBoard> {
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

  /** A person's own scenarios stand in for the catalog's of the same slug. They are beyond a narrowed key's map. */
  private async startable(context: Context): Promise<Startable[]> {
    const sql = `SELECT id, slug, title, body, meta FROM skills WHERE ${OWNED} AND kind = 'scenario' ORDER BY slug`;
    const own = context.actor.key.boardId
      ? []
      : await context.db.rows<Guide & { id: string; meta: ScenarioPlan }>(sql, ownerOf(context));
    const shared = CATALOG_SCENARIOS.filter(({ slug }) => !slugsOf(own).includes(slug));
    return [
      ...own.map(({ meta, ...scenario }) => ({ ...scenario, ...meta })),
      ...shared.map((scenario) => ({ ...scenario, id: null })),
    ];
  }
}

async function requireActiveRun(board: OpenBoard): Promise<RunRow> {
  const run = await activeRun(board);
  if (run) return run;
  throw new Refusal('refused', 'No scenario is running on the map in `boardId`. Start one first.');
}

function announce({ context, id }: OpenBoard, type: string, { slug }: RunRow): void {
  tellOwner(context, type, { boardId: id, slug });
}

function toScenario({ id, slug, title, summary, collect, estimatedSteps, estimatedQuestions }: Startable): Scenario {
  const estimates = { estimatedSteps, estimatedQuestions: estimatedQuestions ?? collect.length };
  return { slug, title, summary, source: id ? 'own' : 'catalog', ...estimates };
}
